package dev.holdup.programs;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** Prints how fast a program's count of operations grows. */
final class Throughput {
    private Throughput() {}

    /** Repeats {@code request} on {@code threadCount} threads, and prints their throughput as {@link #print} does. */
    static void runWorkers(double seconds, int threadCount, Runnable request) throws InterruptedException {
        LongAdder requestCount = new LongAdder();
        AtomicBoolean isRunning = new AtomicBoolean(true);
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < threadCount; i++) {
            Runnable loop = () -> {
                while (isRunning.get()) {
                    request.run();
                    requestCount.increment();
                }
            };
            workers.add(new Thread(loop, "worker-" + i));
        }
        workers.forEach(Thread::start);
        print(seconds, requestCount::sum);
        isRunning.set(false);
        for (Thread worker : workers) {
            worker.join();
        }
    }

    /** Over the second half of so many seconds. With none, over the milliseconds that each line of input asks for. */
    static void print(double seconds, LongSupplier operations) throws InterruptedException {
        if (seconds > 0) {
            Thread.sleep((long) (seconds * 500));
            printOver((long) (seconds * 500), operations);
        } else {
            for (Scanner requests = new Scanner(System.in, StandardCharsets.UTF_8); requests.hasNextLong(); ) {
                printOver(requests.nextLong(), operations);
            }
        }
    }

    private static void printOver(long millis, LongSupplier operations) throws InterruptedException {
        long before = operations.getAsLong();
        long start = System.nanoTime();
        Thread.sleep(millis);
        long done = operations.getAsLong() - before;
        System.out.println("ops/s " + Math.round(done * 1e9 / (System.nanoTime() - start)));
    }
}
