package dev.holdup.programs.matrix;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A scenario's wait time and its split by holder, in nanoseconds. The rest of {@code waitNanos} is handoff.
 *
 * @param longRunnableNanos the part of {@code longBlameNanos} during which the holder was ready but not running
 */
public record GroundTruth(long waitNanos, long longBlameNanos, long longRunnableNanos, long shortBlameNanos) {
    /** A time range on the clock of {@link Acquisition}. */
    public record Interval(long start, long end) {}

    public static GroundTruth parse(String text) {
        String[] fields = text.split(" ", -1);
        return new GroundTruth(
                Long.parseLong(fields[0]),
                Long.parseLong(fields[1]),
                Long.parseLong(fields[2]),
                Long.parseLong(fields[3]));
    }

    String format() {
        return waitNanos + " " + longBlameNanos + " " + longRunnableNanos + " " + shortBlameNanos;
    }

    /** Waits and holds that are still open count until {@code endTime}. */
    static GroundTruth compute(
            Collection<Acquisition> acquisitions, Collection<Interval> runnableIntervals, long endTime) {
        record Event(long time, Runnable action) {}
        Sweep sweep = new Sweep();
        List<Event> events = new ArrayList<>();
        for (Acquisition acquisition : acquisitions) {
            events.add(new Event(acquisition.requestTime, () -> sweep.startWait(acquisition)));
            events.add(new Event(acquisition.acquireTime, () -> sweep.startHold(acquisition)));
            events.add(new Event(acquisition.releaseTime, () -> sweep.holders.remove(acquisition)));
        }
        for (Interval interval : runnableIntervals) {
            events.add(new Event(interval.start(), () -> sweep.isLongHolderRunnable = true));
            events.add(new Event(interval.end(), () -> sweep.isLongHolderRunnable = false));
        }
        events.removeIf(event -> event.time() > endTime);
        events.sort(Comparator.comparingLong(Event::time));
        for (Event event : events) {
            sweep.advanceTo(event.time());
            event.action().run();
        }
        sweep.advanceTo(endTime);
        return new GroundTruth(sweep.waitNanos, sweep.longBlameNanos, sweep.longRunnableNanos, sweep.shortBlameNanos);
    }

    /** Divides each waiter's time equally among the holders of its stripe at that time. */
    private static final class Sweep {
        private final List<Acquisition> holders = new ArrayList<>();

        /** Each waiter's start time until it meets a holder: acquiring a free lock is not a wait. */
        private final Map<Acquisition, Long> uncontendedStartTimes = new HashMap<>();

        private final List<Acquisition> waiters = new ArrayList<>();
        private boolean isLongHolderRunnable;
        private long time;
        private long waitNanos;
        private long longBlameNanos;
        private long longRunnableNanos;
        private long shortBlameNanos;

        void startWait(Acquisition acquisition) {
            waiters.add(acquisition);
            uncontendedStartTimes.put(acquisition, time);
        }

        void startHold(Acquisition acquisition) {
            waiters.remove(acquisition);
            uncontendedStartTimes.remove(acquisition);
            holders.add(acquisition);
        }

        void advanceTo(long nextTime) {
            for (Acquisition waiter : waiters) {
                addWaitTime(waiter, nextTime - time);
            }
            time = nextTime;
        }

        private void addWaitTime(Acquisition waiter, long nanos) {
            List<Acquisition> stripeHolders = new ArrayList<>(holders);
            stripeHolders.removeIf(holder -> holder.stripe != waiter.stripe);
            Long startTime = uncontendedStartTimes.get(waiter);
            if (startTime != null) {
                if (stripeHolders.isEmpty()) {
                    return;
                }
                uncontendedStartTimes.remove(waiter);
                waitNanos += time - startTime;
            }
            waitNanos += nanos;
            for (Acquisition holder : stripeHolders) {
                long blameNanos = nanos / stripeHolders.size();
                if (holder.isLong) {
                    longBlameNanos += blameNanos;
                    longRunnableNanos += isLongHolderRunnable ? blameNanos : 0;
                } else {
                    shortBlameNanos += blameNanos;
                }
            }
        }
    }
}
