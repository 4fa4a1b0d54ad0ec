package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.collector.WaitCollector.WaitSource;
import dev.holdup.analyzer.reader.event.LockUsage;

/** The waits of a process that have the same lock usage, lock instance, thread name and phase. */
public final class WaitRow {
    public final WaitSource source;
    public final LockUsage usage;
    public final LockInstance instance;

    /** Whether the waits pass {@code --focus}, {@code --exclude} and {@code --thread}. */
    public final boolean isSelected;

    /** The sum of {@link WaitTotals#getScore}. */
    public double score;

    WaitRow(WaitSource source, LockUsage usage, LockInstance instance, boolean isSelected) {
        this.source = source;
        this.usage = usage;
        this.instance = instance;
        this.isSelected = isSelected;
    }
}
