package dev.holdup.recorder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdup.agent.launch.AgentRestriction;
import dev.holdup.agent.launch.JavaImage;
import dev.holdup.agent.launch.JvmArguments;
import dev.holdup.agent.launch.JvmConfiguration;
import dev.holdup.agent.spool.Notice;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;

/** Finds the JVMs that a command starts, by polling the process table, so that the unrecorded ones can be named. */
final class DescendantJvmScanner implements AutoCloseable {
    /** A scan reads every process of the machine. This ratio of pause to scan time bounds the cost at 0.5% of a CPU. */
    private static final int PAUSE_TO_SCAN_RATIO = 200;

    /** Short commands are scanned often whatever that costs, because their JVMs are short too. */
    private static final int ELAPSED_TO_PAUSE_RATIO = 10;

    private static final long MIN_PAUSE_NANOS = 50_000_000;
    private static final int MAX_NAMED_JVMS = 5;

    /** A JVM's main program, and the cause to report if it turns out to be unrecorded. */
    private record Description(String name, String cause) {}

    private final Map<Long, Description> descriptions = new ConcurrentSkipListMap<>();

    private final Path spoolDirectory;
    private final Thread thread;

    DescendantJvmScanner(Path spoolDirectory) {
        this.spoolDirectory = spoolDirectory;
        thread = Thread.ofPlatform().daemon().name("jvm-scanner").unstarted(this::scanRepeatedly);
    }

    void start() {
        thread.start();
    }

    private void scanRepeatedly() {
        long start = System.nanoTime();
        long pauseNanos = 0;
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(Math.max(MIN_PAUSE_NANOS, pauseNanos));
            long scanStart = System.nanoTime();
            ProcessHandle.current().descendants().forEach(this::inspectProcess);
            long now = System.nanoTime();
            pauseNanos = Math.min((now - start) / ELAPSED_TO_PAUSE_RATIO, (now - scanStart) * PAUSE_TO_SCAN_RATIO);
        }
    }

    private void inspectProcess(ProcessHandle process) {
        Path proc = Path.of("/proc", Long.toString(process.pid()));
        if (descriptions.containsKey(process.pid())) {
            return;
        }
        try {
            Optional<JavaImage> image = JavaImage.findForProgram(proc.resolve("exe"));
            // Not every program of a JDK is a JVM, and a child that has yet to exec still looks like its parent.
            if (image.isPresent()
                    && Files.readString(proc.resolve("maps"), ISO_8859_1).contains("/libjvm.so")
                    && !hasParentsCommandLine(process, proc)) {
                descriptions.put(process.pid(), describeJvm(proc, image.get()));
            }
        } catch (IOException | InvalidPathException exited) {
            return;
        }
    }

    private static boolean hasParentsCommandLine(ProcessHandle process, Path proc) throws IOException {
        long parentPid = process.parent().map(ProcessHandle::pid).orElse(process.pid());
        return readFields(proc.resolve("cmdline")).equals(readFields(Path.of("/proc/" + parentPid + "/cmdline")));
    }

    /** Leaves out the JVM's options and arguments, which may hold secrets. */
    private Description describeJvm(Path proc, JavaImage image) throws IOException {
        List<String> command = readFields(proc.resolve("cmdline"));
        Map<String, String> environment = new HashMap<>();
        for (String entry : readFields(proc.resolve("environ"))) {
            String[] nameAndValue = entry.split("=", 2);
            environment.put(nameAndValue[0], nameAndValue[nameAndValue.length - 1]);
        }
        JvmArguments arguments =
                JvmArguments.parse(command, environment, proc.resolve("cwd").toFile());
        String program = new File(command.getFirst()).getName();
        String name = program.equals("java") ? new File(arguments.mainProgram()).getName() : program;
        String cause;
        if (!image.isSupported()) {
            cause = "it is older than JDK 17";
        } else {
            boolean hasFlag = arguments.options().stream()
                    .anyMatch(option ->
                            option.contains(spoolDirectory.getFileName().toString()));
            cause = AgentRestriction.find(new JvmConfiguration(true, arguments.options(), image))
                    .map(AgentRestriction::cause)
                    .orElse(
                            hasFlag
                                    ? "the agent did not start in it"
                                    : "its parent replaced or removed JAVA_TOOL_OPTIONS. Append to that variable instead");
        }
        return new Description(name.isEmpty() ? program : name, cause);
    }

    private static List<String> readFields(Path file) throws IOException {
        return List.of(Files.readString(file, ISO_8859_1).split("\0", -1));
    }

    /** Names the JVMs that were seen and are not among {@code recordedPids}, unless their cause has been reported. */
    Optional<Notice> describeUnrecorded(Set<Long> recordedPids, Set<String> reportedCauses) {
        List<String> sentences = new ArrayList<>();
        descriptions.forEach((pid, description) -> {
            if (!recordedPids.contains(pid) && !reportedCauses.contains(description.cause())) {
                sentences.add(
                        "JVM %d (%s) was not recorded: %s.".formatted(pid, description.name(), description.cause()));
            }
        });
        int omittedCount = sentences.size() - MAX_NAMED_JVMS;
        String message = String.join(" ", sentences.subList(0, Math.min(MAX_NAMED_JVMS, sentences.size())))
                + (omittedCount > 0 ? " Nor were " + omittedCount + " more JVMs." : "");
        return sentences.isEmpty() ? Optional.empty() : Optional.of(new Notice("unrecorded-jvm", message));
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
