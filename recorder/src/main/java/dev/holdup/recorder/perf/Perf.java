package dev.holdup.recorder.perf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs {@code perf record} and {@code perf script}, and translates their errors into remedies. */
final class Perf {
    /** Works without hardware counters, as in most virtual machines, and its periods are nanoseconds. */
    private static final String SOFTWARE_EVENT = "cpu-clock";

    /** Unwinding from a copy of the stack needs no frame pointers. perf's own 8 KiB cut PostgreSQL's stacks short. */
    private static final String CALL_GRAPH = "dwarf,16384";

    /** Each sample carries that copy, so this bounds the raw data at 64 MB a second however many CPUs are busy. */
    private static final int SAMPLES_PER_SECOND = 4000;

    private static final long MAX_RAW_BYTES = 16L << 30;
    private static final int MAX_HERTZ = 997;
    private static final int MAX_ATTEMPTS = 6;

    private final Path directory;
    private final Path data;
    private final Path log;
    private final Consumer<String> notices;
    private String event;
    private boolean largeBuffers = true;
    private boolean withKernel = true;

    Perf(Path directory, @Nullable String event, Consumer<String> notices) {
        this.directory = directory;
        this.data = directory.resolve("perf.data");
        this.log = directory.resolve("perf.log");
        this.event = event == null ? SOFTWARE_EVENT : event;
        this.notices = notices;
    }

    /** Returns once samples are being taken. Closing the standard input of the result stops it. */
    Process startRecording(ProcessHandle root) throws IOException {
        for (int attempt = 1; ; attempt++) {
            List<Long> pids = listProcessTree(root);
            Process perf = startPerf(createRecordArguments(pids));
            boolean isLastAttempt = attempt == MAX_ATTEMPTS;
            if (perf.getInputStream().read() < 0) {
                perf.onExit().join();
                if (isLastAttempt || !root.isAlive() || !adjustOptions(readErrorOutput())) {
                    throw createFailure(root);
                }
            } else if (isLastAttempt || Set.copyOf(pids).containsAll(listProcessTree(root))) {
                if (!withKernel) {
                    notices.accept("Time in the kernel, where threads park, is not sampled. To see it, run as root or"
                            + " after 'sudo sysctl kernel.perf_event_paranoid=1'.");
                }
                return perf;
            } else {
                // perf follows only the children that start after it has attached, and this one may not have been.
                stopRecording(perf);
            }
        }
    }

    static void stopRecording(Process recorder) throws IOException {
        recorder.getOutputStream().close();
        recorder.onExit().join();
    }

    /** Writes the samples as text. */
    void writeScript(OutputStream out) throws IOException {
        String recordErrorOutput = readErrorOutput();
        if (recordErrorOutput.contains("size limit reached")) {
            notices.accept("Sampling stopped early, when perf's raw data reached 16 GiB or half of the free space."
                    + " Record for a shorter time, or to a larger disk.");
        }
        // Finding inlined frames runs addr2line for every address, which can take minutes.
        // By default perf also drops the callers beyond 127 frames.
        Process perf = startPerf(
                List.of("script", "-i", data.toString(), "--no-inline", "--show-lost-events", "--max-stack=100000"));
        try {
            long length = perf.getInputStream().transferTo(out);
            if (perf.onExit().join().exitValue() != 0 && length == 0) {
                throw new IOException(
                        "perf left no readable samples: " + summarizeErrors(recordErrorOutput + readErrorOutput()));
            }
        } finally {
            perf.destroy();
        }
    }

    private static List<Long> listProcessTree(ProcessHandle root) {
        List<Long> pids = new ArrayList<>(List.of(root.pid()));
        // A zombie has no command, and perf cannot attach to one.
        root.descendants().filter(child -> child.info().command().isPresent()).forEach(child -> pids.add(child.pid()));
        return pids;
    }

    private List<String> createRecordArguments(List<Long> pids) throws IOException {
        // An odd rate does not fall into step with timers.
        int hertz =
                Math.min(MAX_HERTZ, SAMPLES_PER_SECOND / Runtime.getRuntime().availableProcessors() | 1);
        List<String> arguments = new ArrayList<>(List.of("record", "-o", data.toString(), "-e", event));
        arguments.addAll(List.of("-F", Integer.toString(hertz), "--call-graph", CALL_GRAPH));
        arguments.addAll(List.of("--no-buildid", "--no-buildid-cache", "--no-bpf-event"));
        // A full disk would harm the program, and leave no space for the text.
        long maxBytes = Math.min(MAX_RAW_BYTES, Files.getFileStore(directory).getUsableSpace() / 2);
        arguments.add("--max-size=" + Math.max(1, maxBytes >> 20) + "M");
        if (largeBuffers) {
            arguments.addAll(List.of("-m", "4M"));
        }
        if (!withKernel) {
            arguments.addAll(List.of("--all-user", "--user-callchains"));
        }
        arguments.addAll(List.of("-p", pids.stream().map(String::valueOf).collect(joining(","))));
        // perf starts this once it is sampling and stops when it ends, which it also does if Holdup is killed.
        arguments.addAll(List.of("--", "sh", "-c", "echo; read -r _"));
        return arguments;
    }

    private Process startPerf(List<String> arguments) throws IOException {
        ProcessBuilder perf = new ProcessBuilder("perf").redirectError(log.toFile());
        perf.command().addAll(arguments);
        perf.environment().put("LC_ALL", "C");
        try {
            return perf.start();
        } catch (IOException e) {
            throw new IOException(
                    "--native needs Linux perf, which is not on the PATH. Install linux-perf (Debian),"
                            + " linux-tools-generic (Ubuntu) or perf (Fedora).",
                    e);
        }
    }

    /** Changes the option that {@code errorOutput} rejects. Returns whether another attempt may succeed. */
    private boolean adjustOptions(String errorOutput) {
        if (largeBuffers && (errorOutput.contains("mapping pages") || errorOutput.contains("failed to mmap"))) {
            largeBuffers = false;
            return true;
        }
        // perf's own retry for a plain user still asks for the kernel's frames, which recent kernels refuse.
        if (withKernel && isForbidden(errorOutput)) {
            withKernel = false;
            return true;
        }
        boolean noCounter = errorOutput.contains("not supported") || errorOutput.contains("doesn't support sampling");
        if (noCounter && !event.equals(SOFTWARE_EVENT)) {
            notices.accept("This machine cannot sample " + event + ", so " + SOFTWARE_EVENT + " is used instead.");
            event = SOFTWARE_EVENT;
            return true;
        }
        return errorOutput.contains("No such process");
    }

    private IOException createFailure(ProcessHandle root) throws IOException {
        String errorOutput = readErrorOutput();
        if (!root.isAlive()) {
            return new IOException("Process " + root.pid() + " ended before perf could attach to it.");
        }
        if (errorOutput.contains("event syntax error")) {
            return new IOException("perf knows no event '" + event + "'. Run 'perf list' to see those that it has.");
        }
        if (isForbidden(errorOutput)) {
            return new IOException("perf may not profile process " + root.pid() + ". Run Holdup as root, or as the"
                    + " owner of the process after 'sudo sysctl kernel.perf_event_paranoid=1'. A container also needs"
                    + " --cap-add PERFMON.");
        }
        return new IOException("perf could not record: " + summarizeErrors(errorOutput));
    }

    private static boolean isForbidden(String errorOutput) {
        return errorOutput.contains("perf_event_paranoid") || errorOutput.contains("No permission");
    }

    private String readErrorOutput() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    private static String summarizeErrors(String errorOutput) {
        return errorOutput
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.equals("Error:") && !line.startsWith("[ perf record"))
                .limit(4)
                .collect(joining(" "));
    }
}
