package dev.holdup.analyzer.reader.jfr;

import com.carrotsearch.hppc.LongDoubleHashMap;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.ArrayList;
import java.util.List;

/**
 * The failed tries of a slice. A try that the thread follows with another attempt is part of that later wait, which
 * reports how many tries it includes. Both kinds of event are sampled, so they are reconciled by weight for each lock.
 */
final class FailedTries {
    private final List<Try> tries = new ArrayList<>();
    private final LongDoubleHashMap countsByLock = new LongDoubleHashMap();
    private final LongDoubleHashMap retriedCountsByLock = new LongDoubleHashMap();

    private record Try(int keyIndex, long lock, long time, double weight) {}

    void add(int keyIndex, long lock, long time, double weight) {
        tries.add(new Try(keyIndex, lock, time, weight));
        countsByLock.addTo(lock, weight);
    }

    void addRetried(long lock, double count) {
        if (count > 0) {
            retriedCountsByLock.addTo(lock, count);
        }
    }

    /** Adds the tries as waits of 0 ns, with their weights reduced by the retried fraction of their lock. */
    void addUnretriedTo(WaitSeries.Builder waits) {
        for (Try failed : tries) {
            double fraction = 1 - retriedCountsByLock.get(failed.lock) / countsByLock.get(failed.lock);
            if (fraction > 0) {
                waits.addEvent(failed.keyIndex, failed.time, failed.time, fraction * failed.weight);
            }
        }
    }
}
