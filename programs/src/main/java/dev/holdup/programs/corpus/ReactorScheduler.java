package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Threads block on results from a small Reactor scheduler. */
final class ReactorScheduler implements Workload {
    private final Scheduler scheduler = Schedulers.newParallel("pricing", 2);

    @Override
    public void handleRequest(boolean isSlow) {
        Mono.fromRunnable(() -> computePrice(isSlow)).subscribeOn(scheduler).block();
    }

    private static void computePrice(boolean isRemote) {
        if (isRemote) {
            fetchDiscount();
        }
    }

    @SlowMethod
    private static void fetchDiscount() {
        sleepUninterruptibly(DELAY);
    }
}
