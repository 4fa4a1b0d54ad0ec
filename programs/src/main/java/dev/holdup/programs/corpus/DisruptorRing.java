package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.lmax.disruptor.SleepingWaitStrategy;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import com.lmax.disruptor.util.DaemonThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/** A slow event handler fills a Disruptor. Neither side is ever unparked: both poll. */
final class DisruptorRing implements Workload {
    private final Disruptor<AtomicBoolean> disruptor = new Disruptor<>(
            AtomicBoolean::new,
            16,
            DaemonThreadFactory.INSTANCE,
            ProducerType.MULTI,
            new SleepingWaitStrategy(200, 1_000_000));

    DisruptorRing() {
        disruptor.handleEventsWith((event, sequence, isEndOfBatch) -> {
            if (event.get()) {
                writeJournal();
            }
        });
        disruptor.start();
    }

    @Override
    public void handleRequest(boolean isSlow) {
        disruptor.publishEvent((event, sequence) -> event.set(isSlow));
    }

    @SlowMethod
    private static void writeJournal() {
        sleepUninterruptibly(DELAY);
    }
}
