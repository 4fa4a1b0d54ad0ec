package dev.holdup.probe.runtime;

import dev.holdup.probe.event.HoldEvent;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates one lock's sampled wait time, for attribution to its holders.
 *
 * <p>Timing each hold would cost two clock reads, as much as a short critical section. Instead the sampler adds a
 * {@link Tick} every few milliseconds, and a holder claims the ticks that fell within its hold as it releases. A hold
 * is hit with a probability proportional to its length, so the estimate is unbiased. Exclusive claims advance one
 * reference by compare-and-set, so no tick is claimed twice, whether by holders or by the sampler.
 */
public final class LockBlameTracker {
    /** The cumulative totals at one tick. It refers to no other tick, so a thread that keeps one retains nothing. */
    public static final class Tick {
        private final long waitNanos;
        private final long contendedNanos;
        private final long sampledNanos;

        /** The time of the next tick, at which a hold that began after this one was first sampled. */
        private long nextTickNanos;

        private Tick(long waitNanos, long contendedNanos, long sampledNanos) {
            this.waitNanos = waitNanos;
            this.contendedNanos = contendedNanos;
            this.sampledNanos = sampledNanos;
        }

        private Tick max(@Nullable Tick other) {
            return other != null && other.sampledNanos > sampledNanos ? other : this;
        }
    }

    /** The ticks after {@code from}, up to and including {@code to}. */
    public static final class Range {
        private final Tick from;
        private final Tick to;

        private Range(Tick from, Tick to) {
            this.from = from;
            this.to = to;
        }

        /** The wait time, summed over the waiters. */
        public long getWaitNanos() {
            return to.waitNanos - from.waitNanos;
        }

        /** The time with at least one waiter. */
        public long getContendedNanos() {
            return to.contendedNanos - from.contendedNanos;
        }

        public long getSampledNanos() {
            return to.sampledNanos - from.sampledNanos;
        }

        /** The part after {@code start}. A null {@code start} precedes the range. */
        Range after(@Nullable Tick start) {
            Tick later = from.max(start);
            return new Range(later, to.max(later));
        }

        /** Creates the event of a hold that covered this range and ends {@code now}. */
        public HoldEvent createHoldEvent(TrackedLock lock, boolean isShared, long now) {
            HoldEvent event = new HoldEvent();
            lock.identifyAsSampled(event);
            event.shared = isShared;
            event.blame = getWaitNanos();
            event.debtBefore = from.waitNanos;
            event.held = getContendedNanos();
            event.seenHeld = now - from.nextTickNanos;
            // The release that follows may wake a thread and lose the processor to it. The hold ends here.
            event.begin();
            event.end();
            return event;
        }
    }

    private volatile Tick latest = new Tick(0, 0, 0);
    private final AtomicReference<Tick> claimed = new AtomicReference<>(latest);

    /** Mirrors {@code claimed != latest} in this object, so that a holder's usual test is one load. */
    private volatile boolean hasUnclaimedTicks;

    /** Adds a tick. Only the sampler calls it, with a positive {@code intervalNanos}. */
    public void addTick(long now, long intervalNanos, long waitNanos) {
        Tick previous = latest;
        previous.nextTickNanos = now;
        latest = new Tick(
                previous.waitNanos + waitNanos,
                previous.contendedNanos + (waitNanos > 0 ? intervalNanos : 0),
                previous.sampledNanos + intervalNanos);
        hasUnclaimedTicks = true;
    }

    public boolean hasUnclaimedTicks() {
        return hasUnclaimedTicks;
    }

    Tick getLatestTick() {
        return latest;
    }

    /** Claims all unclaimed ticks. The range is empty if there are none. */
    public Range claim() {
        // Cleared first: a tick that is added from here on sets the flag again.
        hasUnclaimedTicks = false;
        while (true) {
            Tick from = Objects.requireNonNull(claimed.get());
            Tick to = latest;
            if (claimed.compareAndSet(from, to)) {
                return new Range(from, to);
            }
        }
    }

    /** Reverts a claim for a release that left the lock held, unless later ticks have been claimed meanwhile. */
    public void revertClaim(Range range) {
        if (claimed.compareAndSet(range.to, range.from)) {
            hasUnclaimedTicks = true;
        }
    }

    /** Returns the unclaimed ticks after {@code start} and leaves them to other shared holders, or null if none has waiters. */
    public @Nullable Range getSharedRange(@Nullable Tick start) {
        Tick from = Objects.requireNonNull(claimed.get()).max(start);
        Tick to = latest;
        return from.waitNanos < to.waitNanos ? new Range(from, to) : null;
    }
}
