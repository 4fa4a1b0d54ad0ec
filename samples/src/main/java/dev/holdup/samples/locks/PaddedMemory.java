package dev.holdup.samples.locks;

import java.util.Objects;

/**
 * A block of adjacent words that shares no cache line with other data. The JVM controls object layout, so locks keep
 * their hot words here: a lock with its own block is padded, and locks that share a block share cache lines.
 */
public final class PaddedMemory {
    /** Two cache lines, because x86 fetches lines in pairs. */
    private static final int PADDING_WORDS = 16;

    private final long[] cells;
    private int allocatedCount;

    public PaddedMemory(int wordCount) {
        cells = new long[PADDING_WORDS + wordCount + PADDING_WORDS];
    }

    /** Returns a word that is alone on its cache line. */
    public static Word allocatePaddedWord() {
        return new PaddedMemory(1).allocateWord();
    }

    Word allocateWord() {
        return getWord(allocatedCount++);
    }

    Word getWord(int index) {
        return new Word(cells, PADDING_WORDS + Objects.checkIndex(index, cells.length - 2 * PADDING_WORDS));
    }
}
