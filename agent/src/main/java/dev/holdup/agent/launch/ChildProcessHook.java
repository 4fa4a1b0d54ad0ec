package dev.holdup.agent.launch;

import dev.holdup.agent.spool.Spool;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes the recording on to the processes that this JVM starts. It edits copies, so the program's own
 * {@code ProcessBuilder} and environment do not change.
 */
public final class ChildProcessHook implements Consumer<@Nullable Object[]> {
    private final AgentInjector injector;

    private ChildProcessHook(AgentInjector injector) {
        this.injector = injector;
    }

    /** Has no effect if {@code ProcessBuilder} is already loaded; the CLI then names the child JVMs as unrecorded. */
    public static void install(Spool spool, long maxBytes, Instrumentation instrumentation) {
        Path agentJar = Path.of(URI.create(ChildProcessHook.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        ProcessBuilderTransformer.install(
                new ChildProcessHook(new AgentInjector(agentJar, spool, maxBytes, null)), instrumentation);
    }

    /** Replaces the first two of {@code parameters}: the command, the environment or null, and the directory or null. */
    @Override
    public void accept(@Nullable Object[] parameters) {
        Spool spool = injector.spool();
        if (!(parameters[0] instanceof String[] arguments) || spool.isAbandoned() || spool.isStopRequested()) {
            return;
        }
        try {
            // This map keeps the bytes of inherited variables, which need not be valid in the JVM's charset.
            Map<String, String> environment = new ProcessBuilder().environment();
            Map<String, String> inherited = new HashMap<>(environment);
            if (parameters[1] instanceof Map<?, ?> chosen) {
                Map<?, ?> variables = new HashMap<>(chosen);
                environment.keySet().removeIf(name -> !variables.containsKey(name));
                variables.forEach((name, value) -> {
                    if (!value.equals(inherited.get(name))) {
                        environment.put((String) name, (String) value);
                    }
                });
            }
            // A program that builds an environment from nothing would not have passed the variable on either.
            long keptCount =
                    inherited.keySet().stream().filter(environment::containsKey).count();
            List<String> command = new ArrayList<>(List.of(arguments));
            File directory = new File(parameters[2] instanceof String path ? path : ".");
            injector.inject(command, environment, directory, 2 * keptCount >= inherited.size());
            parameters[0] = command.toArray(String[]::new);
            parameters[1] = environment;
        } catch (IOException | RuntimeException e) {
            // The process starts unchanged, and the CLI names it as unrecorded if it is a JVM.
            return;
        }
    }
}
