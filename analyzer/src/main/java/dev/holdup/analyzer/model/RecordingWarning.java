package dev.holdup.analyzer.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A limitation of a JFR recording, or a problem of the recorded program. */
public sealed interface RecordingWarning extends Warning {
    /** A {@code holdup.Notice} event. Its code and message come from the file. */
    record Notice(String code, String message) implements RecordingWarning {}

    /** A cycle in the wait-for graph at the end of the recording. */
    record Deadlock(List<Edge> cycle) implements RecordingWarning {
        /** Thread {@code waiter} waits for {@code lock}, which thread {@code holder} holds. */
        public record Edge(String waiter, @Nullable Frame callSite, Lock lock, String holder) {}
    }

    /** Threads that had waited for at least a second when the recording ended. */
    record OpenWaits(long threadCount) implements RecordingWarning {}

    record VirtualThreadsPinned(List<Site> sites) implements RecordingWarning {
        /** The time for which virtual threads were pinned at one call site. */
        public record Site(@Nullable Frame callSite, double nanos) {}
    }

    /** The recording's settings omit some waits. */
    record Threshold(List<Omission> omissions) implements RecordingWarning {
        /** Omits parks (or else monitor waits) shorter than {@code thresholdNanos}, or all of them if that is null. */
        public record Omission(boolean parks, @Nullable Long thresholdNanos) {}
    }

    /** The file has no lock events, so its wait time is unmeasured rather than zero. */
    record NoLockEvents(String file) implements RecordingWarning {}

    record NewerSchema() implements RecordingWarning {}

    record DataLoss(String file, long byteCount) implements RecordingWarning {}

    /** A corrupt byte range. {@code cause} is the parser's error message. */
    record Damaged(String file, long offset, long byteCount, String cause) implements RecordingWarning {}

    /** The corrupt ranges beyond those reported as {@link Damaged}. */
    record MoreDamage(String file, int rangeCount, long byteCount) implements RecordingWarning {}

    record MonitorSpinEstimated(double nanos) implements RecordingWarning {}

    record BlameEstimated(long sampleCount) implements RecordingWarning {}

    /** These locks have more than {@code limit} instances, so their instance counts are lower bounds. */
    record InstancesPooled(int limit, List<String> lockNames) implements RecordingWarning {}

    /** The events of a chunk exceeded the memory for joining samples to waits. */
    record JoinIncomplete(String file) implements RecordingWarning {}

    @Override
    default String code() {
        return switch (this) {
            case Notice notice -> notice.code;
            case KotlinCoroutines _ -> "kotlin-coroutines";
            case Deadlock _ -> "deadlock";
            case OpenWaits _ -> "open-waits";
            case VirtualThreadsPinned _ -> "virtual-thread-pinned";
            case Threshold _ -> "threshold";
            case NoLockEvents _ -> "lock-events-off";
            case NewerSchema _ -> "newer-schema";
            case DataLoss _ -> "data-loss";
            case Damaged _, MoreDamage _ -> "damaged";
            case MonitorSpinEstimated _ -> "monitor-spin-estimated";
            case BlameEstimated _ -> "blame-estimated";
            case InstancesPooled _ -> "instances-pooled";
            case JoinIncomplete _ -> "join-partial";
        };
    }

    /** A suspended coroutine blocks no thread, so its wait is not recorded. */
    record KotlinCoroutines() implements RecordingWarning {}
}
