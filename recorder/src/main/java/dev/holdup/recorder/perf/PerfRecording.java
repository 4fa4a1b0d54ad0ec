package dev.holdup.recorder.perf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdup.agent.spool.Directories;
import dev.holdup.agent.spool.RecordingOutput;
import dev.holdup.recorder.Recording;
import dev.holdup.recorder.SavedRecording;
import dev.holdup.recorder.process.ChildProcess;
import dev.holdup.recorder.process.ProcessSpec;
import dev.holdup.recorder.process.SuspendedProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A perf profile of one process and its descendants. perf only attaches, so its failure never affects the program. */
public final class PerfRecording implements Recording {
    private final RecordingOutput output;

    /** Private, because raw samples hold copies of the stack, and beside the output, because they are large. */
    private final Path directory;

    private final Perf perf;
    private @Nullable Process recorder;

    /**
     * Prepares a recording, which {@link #attach} or {@link #launch} starts.
     *
     * @param output gets {@code perf script} text, compressed if its name ends in {@code .gz}
     * @param event as {@code perf list} names it, or null for CPU time
     * @param warnings receives warnings for the user, one line each
     */
    public PerfRecording(RecordingOutput output, @Nullable String event, Consumer<String> warnings) throws IOException {
        this.output = output;
        output.checkWritable();
        directory = Files.createTempDirectory(output.path().toAbsolutePath().resolveSibling("."), ".holdup-perf-");
        perf = new Perf(directory, event, warnings);
    }

    /** The process id on the first line of a file, such as PostgreSQL's {@code postmaster.pid}. */
    public static long readPidFile(Path pidFile) throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(pidFile, ISO_8859_1)) {
            return Long.parseLong(String.valueOf(lines.readLine()).strip());
        } catch (IOException | NumberFormatException e) {
            throw new IOException("Cannot read a process id from " + pidFile + ". Is the server running?", e);
        }
    }

    /** Returns once samples are being taken. */
    public void attach(long pid) throws IOException {
        recorder = perf.startRecording(
                ProcessHandle.of(pid).orElseThrow(() -> new IOException("There is no process " + pid + ".")));
    }

    /** The command is profiled from its first instruction. If perf cannot record, it does not run. */
    @Override
    public ChildProcess launch(ProcessSpec command) throws IOException {
        SuspendedProcess process = new SuspendedProcess(command, directory.resolve("barrier"));
        try {
            recorder = perf.startRecording(process.handle());
        } catch (IOException e) {
            process.handle().destroyForcibly();
            throw e;
        }
        return process.resume();
    }

    @Override
    public boolean hasStarted() {
        return recorder != null;
    }

    @Override
    public boolean isRunning() {
        return recorder != null && recorder.isAlive();
    }

    @Override
    public SavedRecording save() throws IOException {
        stopSampling();
        Path saved = output.write(file -> {
            try (OutputStream text =
                    output.path().toString().endsWith(".gz") ? new GZIPOutputStream(file, 1 << 16) : file) {
                // The first line makes even a profile without samples recognisable.
                int cpuCount = Runtime.getRuntime().availableProcessors();
                text.write(("# perf script\n# nrcpus online : " + cpuCount + "\n").getBytes(ISO_8859_1));
                perf.writeScript(text);
            }
        });
        return new SavedRecording(saved, 0, List.of());
    }

    @Override
    public void close() throws IOException {
        stopSampling();
        Directories.deleteRecursively(directory);
    }

    private void stopSampling() throws IOException {
        if (recorder != null) {
            Perf.stopRecording(recorder);
        }
    }
}
