package dev.holdup.samples.workloads;

import dev.holdup.samples.locks.PinCount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Index lookups. Each pins the root and one of a few leaves, reads them, and unpins them. */
public final class BufferPin implements Workload {
    public enum Variant {
        SPINLOCK,
        CAS,
        FETCH_ADD,
        /** As {@link #CAS}, but each thread keeps its last few buffers pinned. */
        LOCAL_CACHE
    }

    private static final String NAME = "BufferHeader";
    private static final int ROOT = 0;
    private static final int LEAF_COUNT = 8;
    private static final int KEYS_PER_PAGE = 64;

    /** Fewer than the buffers in use, so that the cache also has misses. */
    private static final int MAX_CACHED_PINS = 8;

    private final Variant variant;
    private final List<PinCount> pins;
    private final long[] pages = new long[(1 + LEAF_COUNT) * KEYS_PER_PAGE];
    private final List<Scanner> scanners = new ArrayList<>();

    public BufferPin(Variant variant) {
        this.variant = variant;
        pins = Stream.generate(() -> switch (variant) {
                    case SPINLOCK -> PinCount.underSpinLock(NAME);
                    case CAS, LOCAL_CACHE -> PinCount.byCas(NAME);
                    case FETCH_ADD -> PinCount.byFetchAdd(NAME);
                })
                .limit(1 + LEAF_COUNT)
                .toList();
        Arrays.setAll(pages, CheckedData::hashKey);
    }

    @Override
    public Runnable createClient() {
        Scanner scanner = new Scanner();
        scanners.add(scanner);
        return scanner;
    }

    @Override
    public void verify(long requestCount) {
        scanners.forEach(scanner -> scanner.cachedPins.forEach(PinCount::unpin));
        pins.forEach(pin -> CheckedData.checkEquals("a buffer's pin count", pin.getReferenceCount(), 0));
        // A cached pin increments the usage count once, however many requests it serves.
        if (variant != Variant.LOCAL_CACHE) {
            CheckedData.checkEquals(
                    "the root's usage count",
                    pins.get(ROOT).getUsageCount(),
                    Math.min(requestCount, PinCount.MAX_USAGE));
        }
    }

    private final class Scanner extends Client {
        /** Oldest first. */
        private final List<PinCount> cachedPins = new ArrayList<>();

        @Override
        public void run() {
            int key = nextRandomInt(KEYS_PER_PAGE);
            simulateWork(readPage(ROOT, key), 20);
            simulateWork(readPage(1 + nextRandomInt(LEAF_COUNT), key), 20);
        }

        private long readPage(int page, int key) {
            PinCount pin = pins.get(page);
            pinBuffer(pin);
            long value = pages[page * KEYS_PER_PAGE + key];
            if (variant != Variant.LOCAL_CACHE) {
                unpinBuffer(pin);
            }
            return value;
        }

        private void pinBuffer(PinCount pin) {
            if (variant != Variant.LOCAL_CACHE) {
                pin.pin();
            } else if (!cachedPins.contains(pin)) {
                if (cachedPins.size() == MAX_CACHED_PINS) {
                    unpinBuffer(cachedPins.removeFirst());
                }
                pin.pin();
                cachedPins.add(pin);
            }
        }

        private void unpinBuffer(PinCount pin) {
            pin.unpin();
        }
    }
}
