package dev.holdup.samples.workloads;

import dev.holdup.samples.locks.PaddedMemory;
import dev.holdup.samples.locks.Word;
import java.util.concurrent.ThreadLocalRandom;

/** The task that one thread runs for each request. */
abstract class Client implements Runnable {
    /** Padded, like all state that a client writes per request: false sharing would mask the locks' differences. */
    private final Word result = PaddedMemory.allocatePaddedWord();

    /** Simulates work outside the locks. Storing the result prevents dead-code elimination. */
    final void simulateWork(long input, int rounds) {
        result.setPlain(CheckedData.hashRepeatedly(result.getPlain() ^ input, rounds));
    }

    static int nextRandomInt(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }

    static boolean occursWithProbability(double rate) {
        return ThreadLocalRandom.current().nextDouble() < rate;
    }

    static void addTo(Word counter, long amount) {
        counter.setPlain(counter.getPlain() + amount);
    }
}
