package dev.holdup.recorder;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.holdup.agent.launch.AgentInjector;
import dev.holdup.agent.launch.AgentlessRecording;
import dev.holdup.agent.spool.JvmDirectory;
import dev.holdup.agent.spool.Notice;
import dev.holdup.agent.spool.RecordingAssembler;
import dev.holdup.agent.spool.Spool;
import dev.holdup.recorder.process.ChildProcess;
import dev.holdup.recorder.process.Polling;
import dev.holdup.recorder.process.ProcessSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A recording of one or more JVMs, which write into a spool that this process owns. */
public final class JvmRecording implements Recording {
    /** An agent that takes longer to stop is in a frozen JVM. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(15);

    /** An agent notices a full disk or a deleted spool by itself within this time. */
    private static final Duration UNREQUESTED_STOP_TIMEOUT = Duration.ofSeconds(1);

    private final RecordOptions options;
    private final Spool spool;
    private final DescendantJvmScanner scanner;
    private boolean keepsSpool;

    /** Checks the output and the disks first, so that a run is not wasted. */
    public JvmRecording(RecordOptions options) throws IOException {
        this(options, getTemporaryDirectory());
    }

    JvmRecording(RecordOptions options, Path temporaryDirectory) throws IOException {
        this.options = options;
        options.output().checkWritable();
        spool = Spool.create(temporaryDirectory, "holdup-");
        scanner = new DescendantJvmScanner(spool.directory());
    }

    static Path getTemporaryDirectory() {
        String variable = System.getenv().getOrDefault("TMPDIR", "");
        Path directory = Path.of(variable.isEmpty() ? System.getProperty("java.io.tmpdir") : variable)
                .toAbsolutePath();
        return Installation.isValidInJvmFlag(directory) ? directory : Installation.SYSTEM_TEMPORARY_DIRECTORY;
    }

    Spool spool() {
        return spool;
    }

    @Override
    public ChildProcess launch(ProcessSpec command) throws IOException {
        List<String> arguments = new ArrayList<>(command.arguments());
        Map<String, String> environment = new LinkedHashMap<>(command.environment());
        new AgentInjector(Installation.getAgentJar(), spool, options.maxBytes(), options.duration())
                .inject(arguments, environment, new File("."), true);
        ChildProcess process = ChildProcess.start(new ProcessSpec(arguments, environment, command.redirection()));
        scanner.start();
        return process;
    }

    @Override
    public boolean hasStarted() {
        return spool.listJvmDirectories().stream().anyMatch(JvmDirectory::isStarted)
                || AgentlessRecording.listIn(spool).stream()
                        .anyMatch(recording -> !recording.listPids().isEmpty());
    }

    @Override
    public boolean isRunning() {
        return spool.listJvmDirectories().stream().anyMatch(JvmDirectory::isRecording);
    }

    @Override
    public SavedRecording save() throws IOException {
        scanner.close();
        try {
            spool.requestStop();
            Polling.waitUntil(() -> !isRunning(), STOP_TIMEOUT);
        } catch (IOException fullOrDeleted) {
            Polling.waitUntil(() -> !isRunning(), UNREQUESTED_STOP_TIMEOUT);
        }
        Map<String, String> restrictions = AgentlessImporter.importAll(spool);
        RecordingAssembler assembler = createAssembler(spool, options);
        if (!restrictions.isEmpty()) {
            assembler.addNotice(new Notice("no-agent", String.join(" ", restrictions.values())));
        }
        Set<Long> recordedPids = spool.listJvmDirectories().stream()
                .map(jvm -> Long.valueOf(jvm.getPid()))
                .collect(toSet());
        scanner.describeUnrecorded(recordedPids, restrictions.keySet()).ifPresent(assembler::addNotice);
        if (assembler.isEmpty()) {
            String message = describeEmpty(assembler);
            throw restrictions.isEmpty() ? new IOException(message) : new UnrecordableJvmException(message);
        }
        try {
            return writeOutput(assembler, spool, options);
        } catch (IOException e) {
            keepsSpool = true;
            throw new IOException(
                    e.getMessage() + ". The data is kept; save it with: holdup record -o FILE --recover "
                            + spool.directory(),
                    e);
        }
    }

    /** Saves a spool whose owner died or could not write its output, and deletes the spool. */
    public static SavedRecording recover(Path directory, RecordOptions options) throws IOException {
        Spool spool = Spool.open(directory);
        if (spool.listJvmDirectories().isEmpty()) {
            throw new IOException(directory + " is not a directory that a recording left behind");
        }
        if (!spool.isAbandoned()) {
            throw new IOException("the recording in " + directory + " is still in progress");
        }
        options.output().checkWritable();
        RecordingAssembler assembler = createAssembler(spool, options);
        if (assembler.isEmpty()) {
            throw new IOException(describeEmpty(assembler));
        }
        SavedRecording saved = writeOutput(assembler, spool, options);
        spool.delete();
        return saved;
    }

    private static RecordingAssembler createAssembler(Spool spool, RecordOptions options) throws IOException {
        List<JvmDirectory> jvms = spool.listJvmDirectories();
        RecordingAssembler assembler = new RecordingAssembler(jvms, options.maxBytes());
        List<JvmDirectory> unfinished =
                jvms.stream().filter(jvm -> !jvm.isFinished()).toList();
        for (JvmDirectory jvm : unfinished) {
            if (!jvm.isRecording()) {
                jvm.deleteRepository();
            }
        }
        if (!unfinished.isEmpty()) {
            assembler.addNotice(new Notice(
                    "cut-short",
                    "JVM " + unfinished.stream().map(JvmDirectory::getPid).collect(joining(", "))
                            + " did not end its recording: it halted, crashed, froze or was killed. About the last"
                            + " second of its waits is missing, and up to four of its stack samples."));
        }
        return assembler;
    }

    private static String describeEmpty(RecordingAssembler assembler) {
        return assembler.getNotices().isEmpty()
                ? "nothing was recorded: no JVM of JDK 17 or later started the agent. If one refused it, record its"
                        + " java command and not a script. For other programs use --native"
                : "nothing was recorded. "
                        + assembler.getNotices().stream().map(Notice::message).collect(joining(" "));
    }

    private static SavedRecording writeOutput(RecordingAssembler assembler, Spool spool, RecordOptions options)
            throws IOException {
        Path file = assembler.writeTo(options.output());
        long jvmCount = spool.listJvmDirectories().stream()
                .filter(jvm -> !jvm.listSegments().isEmpty())
                .count();
        return new SavedRecording(file, (int) jvmCount, assembler.getNotices());
    }

    /** A JVM that still records notices that its spool is gone, and stops. */
    @Override
    public void close() throws IOException {
        scanner.close();
        if (!keepsSpool) {
            spool.delete();
        }
    }
}
