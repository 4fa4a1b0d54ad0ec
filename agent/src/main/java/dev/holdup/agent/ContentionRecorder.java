package dev.holdup.agent;

import dev.holdup.agent.hook.Hooks;
import dev.holdup.agent.instrumentation.Instrumenter;
import dev.holdup.agent.naming.BackgroundExecutor;
import dev.holdup.agent.naming.HoldSiteIndex;
import dev.holdup.agent.naming.SiteDiscovery;
import dev.holdup.agent.naming.SiteRegistry;
import dev.holdup.agent.sampler.JvmContentionSource;
import dev.holdup.probe.event.BlockedEvent;
import dev.holdup.probe.event.FlushEvent;
import dev.holdup.probe.event.OwnerSampleEvent;
import dev.holdup.probe.event.SampledWaitEvent;
import dev.holdup.probe.event.SiteEvent;
import dev.holdup.probe.runtime.Clock;
import dev.holdup.probe.runtime.EventSink;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.SamplerThread;
import dev.holdup.probe.runtime.StackTable;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Records one session's waits and holders: it wires the hooks, the sampler and the site analysis together. */
public final class ContentionRecorder implements AutoCloseable {
    /** The packages of {@code java.base} whose private members the bridge's installer and the sampler use. */
    private static final List<String> OPENED_PACKAGES =
            List.of("java.lang", "java.util.concurrent.locks", "jdk.internal.vm");

    private final SiteRegistry sites;
    private final Instrumenter instrumenter;
    private @Nullable Running running;

    private ContentionRecorder(SiteRegistry sites, Instrumenter instrumenter) {
        this.sites = sites;
        this.instrumenter = instrumenter;
    }

    /**
     * Adds the hooks, which do nothing until {@link #start}. It does not touch JFR, so the two can start in parallel.
     * Call it from the agent's own class loader, to which it opens some of the JDK's packages.
     */
    public static ContentionRecorder install(Instrumentation instrumentation)
            throws ReflectiveOperationException, IOException {
        Map<String, Set<Module>> opens = new HashMap<>();
        OPENED_PACKAGES.forEach(name -> opens.put(name, Set.of(ContentionRecorder.class.getModule())));
        instrumentation.redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        SiteRegistry sites = new SiteRegistry();
        return new ContentionRecorder(sites, Instrumenter.install(instrumentation, sites));
    }

    /** Call it once JFR is recording. */
    public synchronized void start() throws ReflectiveOperationException {
        ProbeRuntime.preload();
        List.of(OwnerSampleEvent.class, SampledWaitEvent.class, BlockedEvent.class, SiteEvent.class)
                .forEach(FlightRecorder::register);
        running = new Running();
        running.start();
    }

    /** Commits what is outstanding and disables the hooks. That is enough for a JVM that is exiting. */
    public synchronized void stop() {
        instrumenter.stop();
        if (running != null) {
            running.stop();
            running = null;
        }
    }

    /** Stops, and gives every class its own code back. */
    @Override
    public void close() {
        stop();
        instrumenter.restoreClasses();
    }

    /** Everything that exists only while recording. Nothing refers to it after {@link #stop}. */
    private final class Running {
        private final ProbeRuntime runtime = new ProbeRuntime(Clock.SYSTEM, EventSink.JFR);
        private final StackTable stacks = new StackTable(runtime.sink);
        private final BackgroundExecutor executor = new BackgroundExecutor(runtime.failures);
        private final HoldSiteIndex holdSites = new HoldSiteIndex(sites, executor);
        private final SiteDiscovery discovery = new SiteDiscovery(sites, holdSites, executor);
        private final JvmContentionSource source = new JvmContentionSource(
                runtime, stacks, discovery, holdSites, this::requestMonitorHooks, Hooks.getSwitches(), this::flush);
        private final Hooks hooks = new Hooks(runtime, source, discovery);
        private final SamplerThread sampler = new SamplerThread(runtime, source, stacks);
        private final Runnable chunkEndHook = sampler::flush;

        void start() throws IllegalAccessException {
            hooks.connect();
            source.adoptExistingWaits();
            sampler.start();
            FlightRecorder.addPeriodicEvent(FlushEvent.class, chunkEndHook);
        }

        void stop() {
            sampler.stop();
            hooks.disconnect();
            executor.close();
            FlightRecorder.removePeriodicEvent(chunkEndHook);
        }

        private void requestMonitorHooks(StackTraceElement frame) {
            if (instrumenter.markContended(frame)) {
                executor.execute(() -> instrumenter.addMonitorHooks(frame.getClassName()));
            }
        }

        private void flush(boolean isChunkEnd) {
            discovery.resetRateLimit();
            if (isChunkEnd) {
                executor.drain();
            }
            sites.commit(runtime.sink, isChunkEnd);
            hooks.collectFailures();
            instrumenter.reportFailures();
        }
    }
}
