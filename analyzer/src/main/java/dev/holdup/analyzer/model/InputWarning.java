package dev.holdup.analyzer.model;

import java.util.Map;

/** A limitation of an archive, a directory entry or a text input. */
public sealed interface InputWarning extends Warning {
    /** An entry of a directory or archive is empty or has an unknown format. */
    record InputSkipped(String file) implements InputWarning {}

    record DamagedArchive(String file, long readableBytes) implements InputWarning {}

    /** Lines that are not valid in {@code format}. Their text is not kept, because a log may contain secrets. */
    record LinesSkipped(String file, Input.Format format, long lineCount, long firstLine) implements InputWarning {}

    /** Collapsed stacks with two counts per line. */
    record TwoCounts(String file) implements InputWarning {}

    /** Several collapsed stacks share one line. */
    record LostLineEnds(String file, long line) implements InputWarning {}

    /** All collapsed stacks are in the scheduler, so their counts were read as microseconds off the CPU. */
    record ReadAsOffCpuTime(String file) implements InputWarning {}

    /** All collapsed stacks end in a class, so they were read as lock waits of an unknown unit. */
    record ReadAsLockWaits(String file) implements InputWarning {}

    record OnCpuOnly() implements InputWarning {}

    /**
     * Samples with unresolved frames.
     *
     * @param module the most frequent unresolved frame, such as {@code [libc.so.6]} or {@code [JIT]}
     */
    record MissingSymbols(String file, double sampleCount, double unresolvedCount, double topFrameCount, String module)
            implements InputWarning {}

    record SamplesLost(String file, long sampleCount) implements InputWarning {}

    /** {@code perf script} failed partway through a perf.data file. */
    record PartialConversion(String file, String errorOutput) implements InputWarning {}

    /** Only the samples of {@code event} were read. */
    record OtherEvents(String file, String event, Map<String, Long> skippedCounts) implements InputWarning {}

    record NoSamples(String file) implements InputWarning {}

    record NoCallStacks(String file) implements InputWarning {}

    record NumberedLocks() implements InputWarning {}

    record FailedTransactions(String file, long transactionCount) implements InputWarning {}

    record SeveralRuns(String file, int runCount, long secondRunLine) implements InputWarning {}

    /** The benchmark's clients aborted, so its throughput is invalid. */
    record RunAborted(String file) implements InputWarning {}

    @Override
    default String code() {
        return switch (this) {
            case InputSkipped _ -> "input-skipped";
            case DamagedArchive _ -> "damaged-archive";
            case LinesSkipped _ -> "lines-skipped";
            case TwoCounts _ -> "two-counts";
            case LostLineEnds _ -> "lost-line-ends";
            case ReadAsOffCpuTime _, ReadAsLockWaits _ -> "unit-inferred";
            case OnCpuOnly _ -> "on-cpu-only";
            case MissingSymbols _ -> "missing-symbols";
            case SamplesLost _, PartialConversion _ -> "data-loss";
            case OtherEvents _ -> "other-events";
            case NoSamples _ -> "no-samples";
            case NoCallStacks _ -> "no-call-stacks";
            case NumberedLocks _ -> "numbered-locks";
            case FailedTransactions _ -> "failed-transactions";
            case SeveralRuns _ -> "several-runs";
            case RunAborted _ -> "run-aborted";
        };
    }
}
