package dev.holdup.programs;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.probe.Wait;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;

/** Reports waits of known size through the probe API. Usage: {@code ProbeApiWaits waitWithKnownCounts|waitAtHighRate|alternatePhases|alternateShortSpins|work}. */
public final class ProbeApiWaits {
    public static final int WAITS = 500;
    public static final int HIGH_RATE_WAITS = 3_000_000;

    private static final ProbedLock LOCK = new ProbedLock("ProbeApiWaits.lock");
    private static volatile long sink;

    private ProbeApiWaits() {}

    private static final class ProbedLock {
        private final LockProbe probe;

        ProbedLock(String name) {
            probe = LockProbe.of(ProbedLock.class, name, Kind.LOCK);
        }

        void acquireAndRelease(int spins, int casFailures, int parks) {
            try (Wait wait = probe.waitToAcquire()) {
                for (int i = 0; i < spins; i++) {
                    Thread.onSpinWait();
                    wait.spun();
                }
                for (int i = 0; i < casFailures; i++) {
                    wait.casFailed();
                }
                for (int i = 0; i < parks; i++) {
                    wait.parking();
                    LockSupport.parkNanos(this, 1000);
                    wait.unparked();
                }
            }
            probe.acquired(Mode.EXCLUSIVE);
            probe.released(Mode.EXCLUSIVE);
        }

        void spinBriefly() {
            try (Wait wait = probe.waitToAcquire()) {
                waitingBriefly();
                wait.spun();
            }
        }
    }

    static void waitWithKnownCounts() {
        for (int i = 0; i < WAITS; i++) {
            LOCK.acquireAndRelease(7, 3, 2);
        }
    }

    static void waitAtHighRate() {
        for (int i = 0; i < HIGH_RATE_WAITS; i++) {
            LOCK.acquireAndRelease(1, 2, 0);
        }
    }

    /** The two phases compute alike, so only the clock can tell which samples were waiting. */
    static void alternatePhases() {
        for (int i = 0; i < 6; i++) {
            runPhase(true);
            runPhase(false);
        }
    }

    private static void runPhase(boolean waiting) {
        LockProbe probe = LOCK.probe;
        if (!waiting) {
            workingPhase();
            return;
        }
        Wait wait = probe.waitToAcquire();
        waitingPhase();
        wait.close();
    }

    private static void waitingPhase() {
        computePhase();
    }

    private static void workingPhase() {
        computePhase();
    }

    private static void computePhase() {
        repeatForCpuMillis(150, () -> compute(1000));
    }

    /** Waits of under a microsecond, and work that looks the same between them. */
    static void alternateShortSpins() {
        repeatForCpuMillis(1500, () -> {
            LOCK.spinBriefly();
            workingBriefly();
        });
    }

    private static void waitingBriefly() {
        compute(400);
    }

    private static void workingBriefly() {
        compute(400);
    }

    static void work() {
        repeatForCpuMillis(500, ProbeApiWaits::workingBriefly);
    }

    /** By the thread's own clock, so that a busy machine takes as many samples of it as an idle one. */
    private static void repeatForCpuMillis(long millis, Runnable step) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long end = clock.getCurrentThreadCpuTime() + millis * 1_000_000;
        while (clock.getCurrentThreadCpuTime() < end) {
            for (int i = 0; i < 1000; i++) {
                step.run();
            }
        }
    }

    private static void compute(int steps) {
        long value = sink;
        for (int i = 0; i < steps; i++) {
            value = (value ^ value >>> 7) * 31 + i;
        }
        sink = value;
    }

    public static void main(String[] args) throws Exception {
        ProbeApiWaits.class.getDeclaredMethod(args[0]).invoke(null);
    }
}
