package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;

/** A bulkhead admits two calls at a time. */
final class Resilience4jBulkhead implements Workload {
    private final Bulkhead bulkhead = Bulkhead.of(
            "stock",
            BulkheadConfig.custom()
                    .maxConcurrentCalls(2)
                    .maxWaitDuration(Duration.ofMinutes(1))
                    .build());

    @Override
    public void handleRequest(boolean isSlow) {
        bulkhead.executeRunnable(() -> {
            if (isSlow) {
                queryWarehouse();
            }
        });
    }

    @SlowMethod
    private static void queryWarehouse() {
        sleepUninterruptibly(DELAY);
    }
}
