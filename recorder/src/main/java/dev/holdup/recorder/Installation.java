package dev.holdup.recorder;

import dev.holdup.agent.launch.AgentlessRecording;
import dev.holdup.agent.spool.AtomicFile;
import dev.holdup.recorder.process.Invocation;
import dev.holdup.recorder.process.ProcessSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The files that Holdup passes to other JVMs, in the directory that the property {@code holdup.lib} names. */
public final class Installation {
    static final Path SYSTEM_TEMPORARY_DIRECTORY = Path.of("/tmp");

    private static final String AGENT_JAR = "holdup-agent.jar";

    private Installation() {}

    /** The command that runs a sample on Holdup's own runtime, given the arguments from the samples' catalog. */
    public static ProcessSpec createSampleCommand(List<String> sampleArguments) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                findFile("holdup-samples.jar") + File.pathSeparator + findFile("holdup-probe.jar"),
                "dev.holdup.samples.Main"));
        arguments.addAll(sampleArguments);
        // Holdup's locale, in which those paths are valid.
        Map<String, String> environment =
                new LinkedHashMap<>(ProcessSpec.of(arguments).environment());
        environment.put("LC_ALL", System.getenv("LC_ALL"));
        return new ProcessSpec(arguments, environment, null);
    }

    /** Whether an agent's flag can hold the path. A JVM in the C locale aborts on one that is not ASCII. */
    static boolean isValidInJvmFlag(Path path) {
        return path.toString().matches("[\\p{Print}&&[^=,%]]*");
    }

    /** The agent's jar, at a path that is valid in a JVM flag. */
    static Path getAgentJar() throws IOException {
        Path jar = findFile("agent/" + AGENT_JAR).toRealPath();
        return isValidInJvmFlag(jar) ? jar : copyAgent(jar);
    }

    /** The copy is never deleted: a daemon may inherit the flag, and a JVM does not start without its agent. */
    private static Path copyAgent(Path jar) throws IOException {
        int uid = Invocation.getUserId();
        Path directory = SYSTEM_TEMPORARY_DIRECTORY.resolve(
                "holdup-agent-" + uid + "-" + UUID.nameUUIDFromBytes(Files.readAllBytes(jar)));
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
        if (!Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                .equals(uid)) {
            throw new IOException("cannot copy the agent to " + directory + ", which belongs to another user");
        }
        for (String name : List.of(AGENT_JAR, AgentlessRecording.getPlatformName() + "/libasyncProfiler.so")) {
            Path copy = directory.resolve(name);
            if (Files.exists(jar.resolveSibling(name)) && !Files.exists(copy)) {
                Files.createDirectories(copy.getParent());
                AtomicFile.write(copy, false, output -> Files.copy(jar.resolveSibling(name), output));
            }
        }
        return directory.resolve(AGENT_JAR);
    }

    private static Path findFile(String name) throws IOException {
        Path file = Path.of(System.getProperty("holdup.lib", "lib"), name).toAbsolutePath();
        if (!Files.isRegularFile(file)) {
            throw new IOException(file + " is missing; build or install Holdup again");
        }
        return file;
    }
}
