package dev.holdup.agent.launch;

import dev.holdup.agent.launch.AgentRestriction.Fallback;
import dev.holdup.agent.spool.Directories;
import dev.holdup.agent.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The directory in a spool for one command that has an {@link AgentRestriction}: its cause, and what JVM flags record. */
public record AgentlessRecording(Path directory) {
    private static final String PREFIX = "agentless-";
    private static final String CAUSE = "cause";
    private static final String SAMPLES_PREFIX = "samples-";

    /**
     * The JDK's events are exact from 1 ms, which bounds their rate, and async-profiler's weighted ones cover shorter
     * waits. {@code jfropts} leaves out the system's properties and libraries.
     */
    private static final String PROFILER_OPTIONS =
            "start,loglevel=none,jfr,interval=10ms,wall=40ms,lock=100us,jfropts=0x1f";

    private static final List<String> JFR_EVENTS =
            List.of("jdk.JavaMonitorEnter", "jdk.JavaMonitorWait", "jdk.ThreadPark");

    static AgentlessRecording create(Spool spool, String cause) throws IOException {
        Path directory = Files.createTempDirectory(spool.directory(), PREFIX);
        Files.writeString(directory.resolve(CAUSE), cause);
        return new AgentlessRecording(directory);
    }

    public static List<AgentlessRecording> listIn(Spool spool) {
        return Directories.listEntries(spool.directory(), PREFIX).stream()
                .map(AgentlessRecording::new)
                .toList();
    }

    /** The name of async-profiler's library directory for this machine. */
    public static String getPlatformName() {
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch").replace("amd64", "x64").replace("aarch64", "arm64");
        return system.startsWith("Mac") ? "macos" : system.replace("Linux", "linux") + "-" + processor;
    }

    /** The JVM flags that write into this directory, until the JVM exits or {@code duration} has passed. */
    List<String> createFlags(Fallback fallback, Path agentJar, long maxBytes, @Nullable Duration duration) {
        Path library = agentJar.resolveSibling(getPlatformName()).resolve("libasyncProfiler.so");
        if (fallback == Fallback.NONE || !Files.isRegularFile(library)) {
            return List.of();
        }
        // Both take whole seconds, and 0 for no limit.
        long seconds = duration == null ? 0 : duration.plusMillis(999).toSeconds();
        String engine = getPlatformName().equals("macos") ? "itimer" : "ctimer";
        List<String> flags = new ArrayList<>();
        flags.add("-agentpath:" + library + "=" + PROFILER_OPTIONS + ",event=" + engine
                + (seconds > 0 ? ",timeout=" + seconds : "") + ",file=" + directory.resolve(SAMPLES_PREFIX + "%p.jfr"));
        if (fallback == Fallback.ASYNC_PROFILER_AND_JFR) {
            StringBuilder jfr = new StringBuilder("-XX:StartFlightRecording:settings=none");
            for (String event : JFR_EVENTS) {
                jfr.append(",+%1$s#enabled=true,+%1$s#stackTrace=true,+%1$s#threshold=1ms".replace("%1$s", event));
            }
            jfr.append(",maxsize=").append(maxBytes).append(seconds > 0 ? ",duration=" + seconds + "s" : "");
            flags.add(jfr + ",filename=" + getJfrFile());
            flags.add("-Xlog:jfr+startup=off");
        }
        return List.copyOf(flags);
    }

    public String readCause() throws IOException {
        return Files.readString(directory.resolve(CAUSE));
    }

    /** The JVMs for which async-profiler has started. */
    public List<Long> listPids() {
        return Directories.listEntries(directory, SAMPLES_PREFIX).stream()
                .map(file -> Long.valueOf(file.getFileName().toString().replaceAll("\\D", "")))
                .toList();
    }

    public Path getSamplesFile(long pid) {
        return directory.resolve(SAMPLES_PREFIX + pid + ".jfr");
    }

    /** It exists only where JFR records, and is empty until JFR stops. */
    public Path getJfrFile() {
        return directory.resolve("jdk.jfr");
    }
}
