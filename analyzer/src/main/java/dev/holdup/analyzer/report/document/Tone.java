package dev.holdup.analyzer.report.document;

/** The emphasis of a row or paragraph, where color is available. */
public enum Tone {
    PLAIN,
    STRONG,
    FAINT,
    GOOD,
    BAD
}
