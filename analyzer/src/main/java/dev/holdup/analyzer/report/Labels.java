package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.Formats.formatCallSite;
import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatLock;
import static dev.holdup.analyzer.report.Formats.formatPercent;
import static java.util.stream.Collectors.joining;

import dev.holdup.analyzer.breakdown.CallerRow;
import dev.holdup.analyzer.breakdown.Focus;
import dev.holdup.analyzer.breakdown.HolderRow;
import dev.holdup.analyzer.breakdown.InstanceRow;
import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.breakdown.Shares;
import dev.holdup.analyzer.breakdown.SiteRow;
import dev.holdup.analyzer.breakdown.ThreadRow;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names and descriptions of a breakdown's rows. */
public final class Labels {
    public static final String OTHER_WAITS = "Resource";

    /** A larger instance number is an address or an identity hash. */
    private static final long MAX_INSTANCE_INDEX = 999_999;

    /** A holder state with a smaller share of the blame is not mentioned. */
    private static final double MIN_STATE_SHARE = 0.1;

    private Labels() {}

    /** Such as {@code BufferMapping (LWLock) ×16}. */
    public static String formatLockRow(LockRow row) {
        return formatLock(row.lock())
                + formatInstanceCount(row).map(count -> " ×" + count).orElse("");
    }

    /** The same details without the name, such as {@code LWLock, 16 instances}. */
    public static String describeLock(LockRow row) {
        Optional<String> type =
                Optional.of(row.lock()).filter(Formats::needsType).map(Lock::type);
        return Stream.concat(type.stream(), formatInstanceCount(row).map(count -> count + " instances").stream())
                .collect(joining(", "));
    }

    private static Optional<String> formatInstanceCount(LockRow row) {
        return Optional.ofNullable(row.instanceCount())
                .filter(count -> count > 1)
                .map(count -> formatCount(count) + (row.hasMoreInstances() ? "+" : ""));
    }

    /** Such as {@code held in Journal.rotate:131}, or empty. */
    public static String describeMainHolder(LockRow row) {
        return row.mainHolder() == null ? "" : "held in " + formatCallSite(row.mainHolder());
    }

    /** Such as {@code held 9% of the time; 91% of the waiting is handoff}; empty if neither is measured. */
    public static String describeOccupancy(LockRow row) {
        List<String> parts = new ArrayList<>();
        if (!Double.isNaN(row.utilization())) {
            parts.add("held " + formatPercent(row.utilization()) + " of the time");
        }
        double handoffShare = Shares.of(row.handoffNanos(), row.blameNanos());
        if (handoffShare >= MIN_STATE_SHARE) {
            parts.add(
                    (row.isHandoffImprecise() ? "~" : "") + formatPercent(handoffShare) + " of the waiting is handoff");
        }
        return String.join("; ", parts);
    }

    /** Returns the call site, or {@code (no holder)} for the row without one if that is mostly handoff. */
    public static String formatHolder(HolderRow row) {
        boolean isHandoff = row.blameByState().getOrDefault(HolderState.HANDOFF, 0.0) > row.blameNanos() / 2;
        return isHandoff ? "(no holder)" : formatCallSite(row.callSite());
    }

    public static String formatSite(SiteRow row) {
        return formatCallSite(row.callSite()) + (row.phase() == Phase.RELEASE ? " (release)" : "");
    }

    /** A lock that is known only from samples is named after its call site, so its type suffices. */
    static String formatLockOfSite(SiteRow row) {
        boolean isNamedAfterSite = row.callSite() != null
                && row.callSite().method().equals(row.lock().name());
        return isNamedAfterSite ? row.lock().type() : formatLock(row.lock());
    }

    public static String formatThread(ThreadRow row) {
        return row.thread().isEmpty() ? Formats.UNKNOWN : row.thread();
    }

    /** Such as {@code BufferMapping (LWLock) #12}. An address or a hash is in hexadecimal. */
    public static String formatInstance(InstanceRow row) {
        Long number = row.number();
        if (number == null) {
            return formatLock(row.lock());
        }
        boolean isIndex = number >= 0 && number <= MAX_INSTANCE_INDEX;
        return formatLock(row.lock()) + (isIndex ? " #" + number : " @" + Long.toHexString(number));
    }

    /** The method that the focus matches, or else its pattern. */
    static String formatFocus(Focus focus) {
        return focus.method() == null
                ? "'" + focus.pattern() + "'"
                : focus.method().shortMethod();
    }

    public static String formatCaller(CallerRow row) {
        return row.frame() == null ? formatLock(row.lock()) : formatCallSite(row.frame());
    }

    /** Such as {@code off CPU, mostly in FileChannelImpl.force}; empty if nothing is known. */
    public static String describeHolder(HolderRow row) {
        List<String> parts = new ArrayList<>();
        row.blameByState().forEach((state, nanos) -> {
            double share = Shares.of(nanos, row.blameNanos());
            if (state != HolderState.UNKNOWN && share >= MIN_STATE_SHARE) {
                parts.add((share > 1 - MIN_STATE_SHARE ? "" : formatPercent(share) + " ")
                        + describeState(state, row.waitingFor()));
            }
        });
        if (row.mostlyIn() != null) {
            parts.add("mostly in " + row.mostlyIn().shortMethod());
        }
        Frame appFrame = row.distinctAppFrame();
        if (appFrame != null && !appFrame.equals(row.mostlyIn())) {
            parts.add("under " + appFrame.shortMethod());
        }
        return String.join(", ", parts);
    }

    static String describeState(HolderState state, @Nullable Lock waitingFor) {
        return switch (state) {
            case RUNNING -> "running";
            case RUNNABLE -> "runnable without a CPU";
            case UNMOUNTED -> "runnable without a carrier";
            case TERMINATED -> "terminated";
            case HANDOFF -> "handoff";
            case OFF_CPU -> "off CPU";
            case GC_PAUSE -> "in a GC pause";
            case WAITING -> "waiting for " + (waitingFor == null ? "another lock" : waitingFor.name());
            case UNKNOWN -> "unknown";
        };
    }

    /** Why a lock of this {@code kind} may have no known holders. */
    public static String explainMissingHolders(Lock.Kind kind) {
        return switch (kind) {
            case CAS -> "A CAS loop has no holder: each retry means that another thread's update succeeded first.";
            case OTHER -> "No holder was observed. That needs wall samples of the threads that end the waits.";
            case IDLE -> "A wait for work has no holder.";
            default -> "The input does not identify holders. For a JVM's locks, holdup record captures them.";
        };
    }
}
