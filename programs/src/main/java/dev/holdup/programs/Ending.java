package dev.holdup.programs;

import java.io.File;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/**
 * Contends for a monitor under 200 frames, for so many milliseconds, and then ends in the named way. It keeps contending
 * if that way is {@code never}. Usage: {@code WAY MILLIS [on-file]}, where {@code on-file}, which is a way too, puts off
 * the end until there is a file named {@code end}.
 */
public final class Ending {
    private static final Object LEDGER = new Object();
    private static final CountDownLatch CONTENDED = new CountDownLatch(3);
    private static final List<Thread> WORKERS = new CopyOnWriteArrayList<>();
    private static final Set<Thread> SEEN_BLOCKED = new HashSet<>();

    private Ending() {}

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2; i++) {
            Thread worker = new Thread(() -> descend(200), "worker-" + i);
            worker.setDaemon(true);
            WORKERS.add(worker);
            worker.start();
        }
        CONTENDED.await();
        Thread.sleep(Long.parseLong(args[1]));
        System.out.println("ready " + ProcessHandle.current().pid());
        while (List.of(args).contains("on-file") && !Files.exists(Path.of("end"))) {
            Thread.sleep(20);
        }
        switch (args[0]) {
            case "exit" -> System.exit(3);
            case "halt" -> Runtime.getRuntime().halt(4);
            case "oom" -> exhaustHeap();
            case "crash" -> crash();
            case "never" -> Thread.sleep(Long.MAX_VALUE);
            case "fork" -> fork();
            case "look-around" -> lookAround();
            default -> {}
        }
    }

    private static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
        }
        while (true) {
            post();
            pause(1);
        }
    }

    private static void post() {
        synchronized (LEDGER) {
            // Only a wait that has ended has an event.
            if (SEEN_BLOCKED.remove(Thread.currentThread())) {
                CONTENDED.countDown();
            }
            pause(3);
            WORKERS.stream()
                    .filter(worker -> worker.getState() == Thread.State.BLOCKED)
                    .forEach(SEEN_BLOCKED::add);
        }
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void exhaustHeap() {
        List<long[]> hoard = new ArrayList<>();
        while (hoard.size() < Integer.MAX_VALUE) {
            hoard.add(new long[1024]);
        }
    }

    private static void crash() throws ReflectiveOperationException {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe.getMethod("putAddress", long.class, long.class).invoke(instance.get(null), 0, 0);
    }

    private static void fork() throws Exception {
        String java = ProcessHandle.current().info().command().orElseThrow();
        new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Ending.class.getName(), "return", "100")
                .redirectError(new File("child.err"))
                .start()
                .waitFor();
    }

    /** Prints what an agent could have changed for the program. */
    private static void lookAround() throws Exception {
        System.out.println("input " + new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
        System.out.println("threads " + Thread.activeCount());
        System.out.println(
                "java.lang open " + String.class.getDeclaredField("value").trySetAccessible());
        System.out.println("options " + System.getenv("JAVA_TOOL_OPTIONS"));
        if (Runtime.version().feature() >= 22) {
            Object allowed = Module.class.getMethod("isNativeAccessEnabled").invoke(Ending.class.getModule());
            System.out.println("native access " + allowed);
        }
    }
}
