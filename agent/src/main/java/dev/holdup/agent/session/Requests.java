package dev.holdup.agent.session;

import dev.holdup.agent.launch.ChildProcessHook;
import dev.holdup.agent.spool.Failures;
import dev.holdup.agent.spool.Spool;
import dev.holdup.probe.runtime.DaemonThreads;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Answers each load of the agent. A JVM has one session at a time, because it has one set of probes. */
public final class Requests {
    private static @Nullable Session session;

    private Requests() {}

    /** Called by {@code Agent}, one call at a time. Returns once the recording runs or has failed to start. */
    public static void handle(String options, Instrumentation instrumentation) throws InterruptedException {
        // On a thread of ours, so that the threads that JFR starts inherit nothing from the program's.
        DaemonThreads.start("start", () -> answer(options, instrumentation)).join();
    }

    private static void answer(String text, Instrumentation instrumentation) {
        AgentOptions options;
        Destination destination;
        try {
            options = AgentOptions.parse(text);
            Session running = session == null || session.hasEnded() ? null : session;
            if (options.spool() == null) {
                if (running != null) {
                    throw new IOException("this JVM is already being recorded");
                }
                destination = Destination.File.open(options.file(), options.maxBytes());
            } else {
                Spool spool = Spool.open(options.spool());
                // A JVM may start after the recording is over, or inherit the agent by two routes.
                if (spool.isAbandoned() || spool.isStopRequested() || (running != null && running.isWritingTo(spool))) {
                    return;
                }
                destination = Destination.Cli.open(spool);
                if (options.children()) {
                    ChildProcessHook.install(spool, options.maxBytes(), instrumentation);
                }
            }
            serve(options, instrumentation, destination, running);
        } catch (IOException | RuntimeException e) {
            if (!text.contains("spool=")) {
                Destination.File.printMessage("not recording: " + Failures.describe(e));
            }
        }
    }

    private static void serve(
            AgentOptions options, Instrumentation instrumentation, Destination destination, @Nullable Session running) {
        try {
            if (options.save()) {
                if (running == null) {
                    throw new IOException("it has no recording to save; start it with the agent's keep option");
                }
                running.copyTo(destination.jvmDirectory());
                destination.finish();
                destination.releaseLivenessLock();
            } else if (running != null) {
                throw new IOException("Holdup is already recording it; --save fetches what that recording has");
            } else if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()
                    || ModuleLayer.boot().findModule("java.management").isEmpty()) {
                throw new IOException("it lacks a module; run it with --add-modules jdk.jfr,java.management");
            } else {
                session = Session.start(options, instrumentation, destination);
            }
        } catch (Exception | LinkageError | VirtualMachineError e) {
            destination.reportStartFailure(Failures.describe(e));
        }
    }
}
