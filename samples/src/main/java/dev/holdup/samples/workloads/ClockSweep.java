package dev.holdup.samples.workloads;

import dev.holdup.samples.locks.ClockHand;
import dev.holdup.samples.locks.PaddedMemory;
import dev.holdup.samples.locks.SpinLockArray;
import dev.holdup.samples.locks.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Buffer replacement. Each request needs a buffer: it advances the clock hand, and decrements the usage count of each
 * buffer that it passes, until it finds one with a count of 0.
 */
public final class ClockSweep implements Workload {
    public enum Variant {
        SPINLOCK,
        FETCH_ADD,
        /** The spinlock, acquired once for several steps. */
        BATCHED,
        /** The spinlock, and a buffer whose header is locked is skipped. */
        TRY_LOCK
    }

    private static final int NEW_PAGE_USAGE = 2;

    /** Close to the overflow of a signed int, so that every run covers it. */
    private static final int FIRST_TICK = Integer.MAX_VALUE - 1000;

    private final Variant variant;
    private final int batchSize;
    private final ClockHand hand;
    private final SpinLockArray headers;
    private final int[] usageCounts;
    private final long initialUsage;
    private final List<Sweeper> sweepers = new ArrayList<>();

    public ClockSweep(Variant variant, int bufferCount, int batchSize) {
        this.variant = variant;
        this.batchSize = variant == Variant.BATCHED ? batchSize : 1;
        hand = variant == Variant.FETCH_ADD
                ? ClockHand.byFetchAdd("ClockHand", FIRST_TICK)
                : ClockHand.underSpinLock("ClockHand", FIRST_TICK);
        headers = new SpinLockArray("BufferHeader", bufferCount);
        usageCounts = new int[bufferCount];
        // Starts in the steady state, so that the steps per request are constant over a run.
        Arrays.setAll(usageCounts, buffer -> buffer % (NEW_PAGE_USAGE + 1));
        initialUsage = sumUsageCounts();
    }

    @Override
    public Runnable createClient() {
        Sweeper sweeper = new Sweeper();
        sweepers.add(sweeper);
        return sweeper;
    }

    @Override
    public void verify(long requestCount) {
        long claimedTicks = sweepers.stream()
                .mapToLong(sweeper -> sweeper.claimedTicks.getPlain())
                .sum();
        long decrementCount = sweepers.stream()
                .mapToLong(sweeper -> sweeper.decrementCount.getPlain())
                .sum();
        CheckedData.checkEquals(
                "the clock hand", Integer.toUnsignedLong(hand.advance(0)), (FIRST_TICK + claimedTicks) % (1L << 32));
        CheckedData.checkEquals(
                "the sum of usage counts",
                sumUsageCounts(),
                initialUsage + requestCount * NEW_PAGE_USAGE - decrementCount);
    }

    private long sumUsageCounts() {
        return Arrays.stream(usageCounts).asLongStream().sum();
    }

    private final class Sweeper extends Client {
        private final Word claimedTicks = PaddedMemory.allocatePaddedWord();
        private final Word decrementCount = PaddedMemory.allocatePaddedWord();
        private final Word nextTick = PaddedMemory.allocatePaddedWord();
        private final Word ticksLeft = PaddedMemory.allocatePaddedWord();

        @Override
        public void run() {
            int victim;
            do {
                victim = Integer.remainderUnsigned(advanceHand(), usageCounts.length);
            } while (!inspectBuffer(victim));
            simulateWork(victim, 60);
        }

        private int advanceHand() {
            if (ticksLeft.getPlain() == 0) {
                nextTick.setPlain(hand.advance(batchSize));
                ticksLeft.setPlain(batchSize);
                addTo(claimedTicks, batchSize);
            }
            int tick = (int) nextTick.getPlain();
            addTo(nextTick, 1);
            addTo(ticksLeft, -1);
            return tick;
        }

        /** Claims {@code buffer} if its usage count is 0, and otherwise decrements the count. */
        private boolean inspectBuffer(int buffer) {
            if (variant != Variant.TRY_LOCK) {
                headers.lock(buffer);
            } else if (!headers.tryLock(buffer)) {
                return false;
            }
            boolean unused = usageCounts[buffer] == 0;
            usageCounts[buffer] = unused ? NEW_PAGE_USAGE : usageCounts[buffer] - 1;
            headers.unlock(buffer);
            addTo(decrementCount, unused ? 0 : 1);
            return unused;
        }
    }
}
