package dev.holdup.agent.launch;

import static java.util.stream.Collectors.joining;

import dev.holdup.agent.spool.Spool;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Adds the flags that record into {@code spool} to a command. {@code java} itself gets them as arguments. Any other
 * command gets them in {@link #VARIABLE}, which makes each JVM print a line on its standard error.
 *
 * @param duration limits a JVM that cannot take the agent; the agent itself stops when the spool tells it to
 */
public record AgentInjector(
        Path agentJar, Spool spool, long maxBytes, @Nullable Duration duration) {
    public static final String VARIABLE = "JAVA_TOOL_OPTIONS";

    /** The agent's options for a recording that the CLI owns. */
    public static String formatOptions(Path spoolDirectory, long maxBytes) {
        return "maxsize=" + (maxBytes >> 20) + "m,spool=" + spoolDirectory;
    }

    /**
     * Changes {@code command} and {@code environment} in place.
     *
     * @param mayAddVariable false if {@code environment} must not gain {@link #VARIABLE}
     */
    public void inject(List<String> command, Map<String, String> environment, File directory, boolean mayAddVariable)
            throws IOException {
        String agentSpecification = agentJar + "=children," + formatOptions(spool.directory(), maxBytes);
        String agentFlag = "-javaagent:" + agentSpecification;
        boolean wasInherited = removeFromVariable(environment, quote(agentFlag));
        JvmConfiguration jvm = JvmConfiguration.of(command, environment, directory);
        Optional<AgentRestriction> restriction = AgentRestriction.find(jvm);
        if (jvm.isJavaCommand()) {
            command.addAll(
                    1,
                    restriction.isPresent()
                            ? createFallbackFlags(restriction.get())
                            : createJavaFlags(jvm, agentSpecification));
        } else if (mayAddVariable || wasInherited || environment.containsKey(VARIABLE)) {
            List<String> flags = restriction.isPresent() ? createFallbackFlags(restriction.get()) : List.of(agentFlag);
            if (!flags.isEmpty()) {
                String quoted = flags.stream().map(AgentInjector::quote).collect(joining(" "));
                environment.merge(VARIABLE, quoted, (theirs, ours) -> theirs + " " + ours);
            }
        }
    }

    private List<String> createFallbackFlags(AgentRestriction restriction) throws IOException {
        return AgentlessRecording.create(spool, restriction.cause())
                .createFlags(restriction.fallback(), agentJar, maxBytes, duration);
    }

    /**
     * {@code -javaagent} adds the module java.instrument, so the JVM rejects the module graph of an archive and logs that
     * on standard output. {@code -agentlib:instrument} does not, and a class-path program has that module anyway.
     */
    private static List<String> createJavaFlags(JvmConfiguration jvm, String agentSpecification) {
        if (jvm.findLastOption("-XX:(AOTCache|SharedArchiveFile)=.+").isEmpty()) {
            return List.of("-javaagent:" + agentSpecification);
        }
        return jvm.hasAllModules()
                ? List.of("-agentlib:instrument=" + agentSpecification)
                : List.of("-javaagent:" + agentSpecification, "-Xlog:cds=off");
    }

    /** Returns whether the variable held {@code quotedFlag}. */
    private static boolean removeFromVariable(Map<String, String> environment, String quotedFlag) {
        String value = environment.getOrDefault(VARIABLE, "");
        if (value.equals(quotedFlag)) {
            environment.remove(VARIABLE);
        } else if (value.contains(quotedFlag)) {
            environment.put(VARIABLE, value.replace(" " + quotedFlag, "").replace(quotedFlag, ""));
        }
        return value.contains(quotedFlag);
    }

    /** The JVM splits the variable at spaces outside quotes, and has no escape character. */
    private static String quote(String flag) {
        return "'" + flag.replace("'", "'\"'\"'") + "'";
    }
}
