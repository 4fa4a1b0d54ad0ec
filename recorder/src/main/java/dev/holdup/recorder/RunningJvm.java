package dev.holdup.recorder;

import com.sun.tools.attach.VirtualMachine;
import dev.holdup.agent.launch.AgentInjector;
import dev.holdup.agent.spool.Directories;
import dev.holdup.recorder.process.Polling;
import dev.holdup.recorder.process.SignalMonitor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A JVM to attach to. On Linux it may belong to another user, or see other files than Holdup does. */
public final class RunningJvm {
    private static final long SIGQUIT_BIT = 1L << 2;
    private static final Path TMP = Installation.SYSTEM_TEMPORARY_DIRECTORY;

    /** The JDK's own timeout covers only the creation of the socket, and not the wait for a reply. */
    private static final Duration ATTACH_TIMEOUT = Duration.ofSeconds(20);

    private final long pid;
    private final Path proc;
    private final SignalMonitor signals;

    private RunningJvm(long pid, SignalMonitor signals) {
        this.pid = pid;
        this.signals = signals;
        proc = Path.of("/proc", Long.toString(pid));
    }

    /** Attaching begins with a SIGQUIT, which kills any process but a JVM that is ready for it, so this checks first. */
    public static RunningJvm find(long pid, SignalMonitor signals) throws IOException {
        RunningJvm jvm = new RunningJvm(pid, signals);
        if (ProcessHandle.of(pid).isEmpty()) {
            throw new IOException("there is no process " + pid);
        }
        if (Files.exists(jvm.proc) && !Files.isReadable(jvm.proc.resolve("root"))) {
            throw new IOException("process " + pid + " belongs to another user; run Holdup as that user");
        }
        if (Files.exists(jvm.proc) && jvm.readProcFile("status").contains("State:\tT")) {
            throw new IOException("process " + pid + " is stopped; continue it with: kill -CONT " + pid);
        }
        // A JVM that has only just started is not ready yet.
        if (!Polling.waitUntil(jvm::isReady, Duration.ofSeconds(1))) {
            throw new IOException(
                    "process " + pid + " is not a JVM that accepts an attach. For other programs use --native");
        }
        return jvm;
    }

    private boolean isReady() {
        if (!Files.exists(proc)) {
            return VirtualMachine.list().stream().anyMatch(jvm -> jvm.id().equals(Long.toString(pid)));
        }
        try {
            boolean catchesQuit = (Long.parseUnsignedLong(readStatusField("SigCgt"), 16) & SIGQUIT_BIT) != 0;
            // With -Xrs a JVM leaves SIGQUIT alone, and listens from the start.
            boolean listens = Files.exists(proc.resolve("root/tmp/.java_pid" + readStatusField("NSpid")));
            return readStatusField("Tgid").equals(Long.toString(pid))
                    && readProcFile("maps").contains("/libjvm.so")
                    && (catchesQuit || listens);
        } catch (IOException | NumberFormatException exited) {
            return false;
        }
    }

    /** The last value on a line of the process's status. */
    private String readStatusField(String key) throws IOException {
        return readProcFile("status")
                .lines()
                .filter(line -> line.startsWith(key + ":"))
                .map(line -> line.substring(line.lastIndexOf('\t') + 1))
                .findFirst()
                .orElse("");
    }

    private String readProcFile(String file) throws IOException {
        return Files.readString(proc.resolve(file), StandardCharsets.ISO_8859_1);
    }

    public JvmRecording startRecording(RecordOptions options) throws IOException {
        return attach(options, "");
    }

    /** Fetches what the JVM's always-on recording has so far, and leaves that running. */
    public JvmRecording fetchAlwaysOnRecording(RecordOptions options) throws IOException {
        return attach(options, "save,");
    }

    private JvmRecording attach(RecordOptions options, String request) throws IOException {
        Path jar = Installation.getAgentJar();
        boolean isSameUser = !Files.exists(proc) || Files.getOwner(proc).equals(Files.getOwner(Path.of("/proc/self")));
        Path localDirectory = isSameUser ? JvmRecording.getTemporaryDirectory() : TMP;
        boolean isShared = isVisibleToJvm(localDirectory);
        JvmRecording recording = new JvmRecording(options, isShared ? localDirectory : proc.resolve("root/tmp"));
        try {
            Path spool = recording.spool().directory();
            Path spoolForJvm = isShared ? spool : TMP.resolve(spool.getFileName());
            if (!isSameUser || !isVisibleToJvm(jar)) {
                jar = spoolForJvm.resolve(
                        Files.copy(jar, spool.resolve(jar.getFileName())).getFileName());
            }
            if (!isSameUser) {
                UserPrincipal user = Files.getOwner(proc);
                for (Path file : Directories.listEntries(spool, "")) {
                    Files.setOwner(file, user);
                }
                Files.setOwner(spool, user);
            }
            loadAgent(jar, request + AgentInjector.formatOptions(spoolForJvm, options.maxBytes()));
            if (recording.spool().listJvmDirectories().isEmpty()) {
                throw new IOException("the agent did not start in process " + pid + "; it needs JDK 17 or later");
            }
            return recording;
        } catch (IOException | RuntimeException e) {
            recording.close();
            throw e;
        }
    }

    /** Whether a path means the same file to the JVM as to Holdup. */
    private boolean isVisibleToJvm(Path path) throws IOException {
        Path jvmPath = Path.of(proc + "/root" + path);
        return !Files.exists(proc) || (Files.exists(jvmPath) && Files.isSameFile(jvmPath, path));
    }

    /** The attach API cannot be interrupted, so it runs on a daemon thread that is abandoned at the timeout. */
    private void loadAgent(Path jar, String agentOptions) throws IOException {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
            try {
                jvm.loadAgent(jar.toString(), agentOptions);
            } finally {
                jvm.detach();
            }
            return true;
        });
        Thread.ofPlatform().daemon().name("attach").start(task);
        Polling.waitUntil(() -> task.isDone() || signals.isInterrupted(), ATTACH_TIMEOUT);
        if (task.state() != Future.State.SUCCESS) {
            String cause = task.isDone()
                    ? String.valueOf(task.exceptionNow().getMessage()).strip()
                            + ". Start it under holdup record, or with -javaagent"
                    : signals.isInterrupted()
                            ? "interrupted before it replied"
                            : "it did not reply within " + ATTACH_TIMEOUT.toSeconds() + " s";
            throw new IOException("cannot attach to process " + pid + ": " + cause);
        }
    }
}
