package dev.holdup.programs;

import java.io.File;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;

/**
 * Does something that can disrupt a recording, and then runs {@link Ending}. Usage: {@code ACTION ARGUMENT ENDING}, where
 * {@code ENDING} is the first argument of that program.
 */
public final class Disruption {
    private static Object[] allocations = {};

    private Disruption() {}

    public static void main(String[] args) throws Exception {
        String argument = args[1];
        switch (args[0]) {
            case "exhaust-heap" -> exhaustHeap(Long.parseLong(argument));
            case "interrupt" -> startDaemon(() -> interruptThreads(argument));
            case "load-library" -> System.load(argument);
            case "count-descriptors" -> countDescriptors(Integer.parseInt(argument));
            case "stop-recordings" ->
                FlightRecorder.getFlightRecorder().getRecordings().forEach(Recording::stop);
            case "emit-secret" -> Secretive.main(new String[] {argument});
            default -> throw new IllegalArgumentException("unknown action " + args[0]);
        }
        Ending.main(new String[] {args[2], "100", args[2].equals("return") ? "" : "on-file"});
    }

    /** Keeps the heap full to its last bytes for {@code millis}, and then releases it. */
    private static void exhaustHeap(long millis) {
        long deadline = System.nanoTime() + millis * 1_000_000;
        int size = 4096;
        while (size > 0 || System.nanoTime() < deadline) {
            try {
                allocations = new Object[] {allocations, new byte[size]};
            } catch (OutOfMemoryError e) {
                size /= 8;
            }
        }
        allocations[0] = "";
    }

    private static void interruptThreads(String namePrefix) {
        while (true) {
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread.getName().startsWith(namePrefix)) {
                    thread.interrupt();
                }
            }
            LockSupport.parkNanos(2_000_000);
        }
    }

    private static void countDescriptors(int threadCount) {
        int countBefore = getDescriptorCount();
        for (int i = 0; i < threadCount; i++) {
            startDaemon(() -> LockSupport.parkNanos(Long.MAX_VALUE));
        }
        System.err.println("new descriptors " + (getDescriptorCount() - countBefore));
    }

    private static int getDescriptorCount() {
        return Objects.requireNonNull(new File("/dev/fd").list()).length;
    }

    private static void startDaemon(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
    }
}
