package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.Formats.formatDuration;
import static dev.holdup.analyzer.report.Formats.formatPercent;

import dev.holdup.analyzer.breakdown.Bottleneck;
import dev.holdup.analyzer.breakdown.HolderRow;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The sentences for a {@link Bottleneck}: what threads waited for and where, and who made them wait. */
public final class BottleneckText {
    /** A holder with less of the wait time than this is quoted with its share. */
    private static final double MAX_QUOTED_SHARE = 0.75;

    private static final Pattern SLEEP_METHOD = Pattern.compile("java\\..*\\.sleep\\w*");

    private BottleneckText() {}

    public static String format(Bottleneck finding) {
        Frame waiter = finding.waiterAppFrame() != null ? finding.waiterAppFrame() : finding.waiter();
        String subject = describeSubject(finding);
        StringBuilder text = new StringBuilder("Threads waited " + formatDuration(finding.waitNanos()));
        if (!Double.isNaN(finding.shareOfThreadTime())) {
            text.append(", ").append(formatPercent(finding.shareOfThreadTime())).append(" of their time,");
        }
        text.append(" for ").append(subject);
        if (waiter != null && !subject.endsWith(" in " + waiter.shortMethod())) {
            text.append(
                            subject.contains(finding.row().lock().name())
                                            && finding.row().lock().name().contains(" in ")
                                    ? ", called from "
                                    : " in ")
                    .append(waiter.shortMethod());
        }
        text.append('.');
        List<HolderRow> holders = finding.holders();
        for (int i = 0; i < holders.size(); i++) {
            HolderRow holder = holders.get(i);
            double share = holder.blameNanos() / finding.waitNanos();
            text.append(' ').append(describeHold(holder, i == 0));
            text.append(i == 0 && share < MAX_QUOTED_SHARE ? " for " + formatPercent(share) + " of that" : "");
            text.append(
                    i + 1 < holders.size()
                            ? ", waiting for " + holders.get(i + 1).lock().name()
                            : describeActivity(holder));
            text.append('.');
        }
        return text.toString();
    }

    private static String describeSubject(Bottleneck finding) {
        Lock lock = finding.row().lock();
        Frame entry = finding.libraryEntry();
        String name = entry == null ? lock.name() : entry.shortMethod().replaceFirst("[.$].*", "");
        return switch (lock.resourceType()) {
            case null -> lock.name();
            case POOL -> "a pooled object from " + name;
            case QUEUE ->
                "space in "
                        + (!lock.name().contains(" in ")
                                ? lock.name()
                                : entry == null ? "a queue" : "the queue of " + name);
            case FUTURE -> "a result from " + name;
            case CLASS, SIGNAL -> lock.name();
        };
    }

    private static String describeHold(HolderRow holder, boolean isFirst) {
        String method = Objects.requireNonNull(holder.callSite()).shortMethod();
        return switch (holder.lock().resourceType()) {
            case null -> method + (isFirst ? " held it" : " held that");
            case POOL -> method + " held the pool's objects";
            case QUEUE -> "The queue's consumer was in " + method;
            case FUTURE -> "The thread that delivers it was in " + method;
            case CLASS -> "The thread that they waited for was in " + method;
            case SIGNAL -> "The thread that signals it was in " + method;
        };
    }

    private static String describeActivity(HolderRow holder) {
        HolderState state = holder.blameByState().entrySet().stream()
                .filter(entry -> entry.getValue() > holder.blameNanos() / 2)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(HolderState.UNKNOWN);
        Frame callee = holder.mostlyIn();
        boolean sleeps = callee != null && SLEEP_METHOD.matcher(callee.method()).matches();
        String activity = state == HolderState.UNKNOWN
                ? ""
                : state == HolderState.OFF_CPU && sleeps
                        ? "sleeping"
                        : Labels.describeState(state, holder.waitingFor());
        Frame location = holder.distinctAppFrame() != null ? holder.distinctAppFrame() : sleeps ? null : callee;
        String text = (activity + (location == null ? "" : " in " + location.shortMethod())).strip();
        return text.isEmpty() ? "" : ", " + text;
    }
}
