package dev.holdup.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * Shows whether the code that it runs has been rewritten, since a hook moves the instructions after it. It watches the
 * bytecode offsets of one call of its own and one of the JDK's until there is a file {@code end}, and prints each change.
 */
public final class Offsets {
    private static final Map<String, Integer> LAST = new HashMap<>();
    private static final List<String> LINES = new ArrayList<>();

    private static final AtomicLong CALL_COUNT = new AtomicLong();

    private Offsets() {}

    /** Fails every other try, so that each acquisition enters the JDK's slow path. */
    @SuppressWarnings("serial")
    private static final class SlowPathSynchronizer extends AbstractQueuedSynchronizer {
        private boolean isAvailable = true;

        @Override
        protected boolean tryAcquire(int unused) {
            isAvailable = !isAvailable;
            if (isAvailable) {
                recordOffset("jdk", 2);
            }
            return isAvailable;
        }
    }

    private static void sampleOffsets() {
        long count;
        do {
            count = CALL_COUNT.get();
        } while (!CALL_COUNT.compareAndSet(count, count + 1));
        new SlowPathSynchronizer().acquire(1);
        recordOffset("program", 1);
    }

    private static void recordOffset(String owner, int depth) {
        Integer offset = StackWalker.getInstance()
                .walk(frames -> frames.skip(depth).findFirst().orElseThrow().getByteCodeIndex());
        if (!offset.equals(LAST.put(owner, offset))) {
            LINES.add(owner + " " + offset);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        sampleOffsets();
        System.out.println("ready " + ProcessHandle.current().pid());
        while (!Files.exists(Path.of("end"))) {
            Thread.sleep(5);
            sampleOffsets();
        }
        sampleOffsets();
        LINES.forEach(System.out::println);
    }
}
