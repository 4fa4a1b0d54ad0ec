package dev.holdup.analyzer.attribution.blame;

/**
 * One source of evidence about who held the locks. {@link ProcessAttributor} lists the sources from the most direct to
 * the least, so that a later one can explain what the earlier ones did not.
 */
public interface HolderEvidence {
    void charge(BlameAccounts accounts);
}
