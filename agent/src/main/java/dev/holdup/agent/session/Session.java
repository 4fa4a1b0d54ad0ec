package dev.holdup.agent.session;

import dev.holdup.agent.ContentionRecorder;
import dev.holdup.agent.spool.Directories;
import dev.holdup.agent.spool.Failures;
import dev.holdup.agent.spool.JvmDirectory;
import dev.holdup.agent.spool.Spool;
import dev.holdup.probe.runtime.DaemonThreads;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One recording of this JVM. Its {@link SessionLoop} updates the spool and checks for a reason to stop.
 *
 * <p>Every stop takes the same steps: the instrumentation stops, the JFR recording stops, and the spool goes to its
 * destination. At exit JFR calls in while holding its recorder lock, so no lock is held around a call into JFR.
 */
final class Session implements SessionLoop.Steps, FlightRecording.Listener {
    private static final int STACK_DEPTH = 512;
    private static final int MIN_SUFFICIENT_STACK_DEPTH = 256;

    private final Destination destination;
    private final JvmDirectory jvmDirectory;
    private final CompilerDirectives directives;
    private final BackgroundTask<StackSampler> sampler;
    private final BackgroundTask<ContentionRecorder> probes;
    private final JfrRepository repository;
    private final SpoolWriter writer;
    private final FlightRecording recording;
    private final MonitorEventSource monitorEvents;
    private final MonitorEventSampler monitors;
    private final SessionLoop loop;
    private boolean isSavePending;
    private boolean isChunkRotationPending;
    private boolean isSharingReported;
    private boolean isDelivered;
    private volatile boolean isStarted;
    private volatile boolean isExiting;
    private volatile boolean hasEnded;

    private Session(AgentOptions options, Instrumentation instrumentation, Destination destination) throws IOException {
        this.destination = destination;
        jvmDirectory = destination.jvmDirectory();
        Directories.requireFreeSpace(jvmDirectory.directory());
        JdkInternals internals = new JdkInternals(instrumentation);
        directives = new CompilerDirectives(internals);
        directives.add(jvmDirectory.directory());
        // The sampler, the instrumentation and JFR each take tenths of a second to load, so they load concurrently.
        sampler = new BackgroundTask<>("sampler", () -> loadSampler(internals), this::reportSamplerFailure);
        probes = new BackgroundTask<>(
                "instrumenter", () -> installProbes(instrumentation, internals), this::reportProbeFailure);
        try {
            raiseStackDepth(internals);
            repository = new JfrRepository(internals.getRepositoryLocation(), jvmDirectory);
            SegmentRotator segments =
                    new SegmentRotator(jvmDirectory, options.maxBytes(), options.keep(), System::currentTimeMillis);
            MonitorEventCounter counter = new MonitorEventCounter();
            writer = new SpoolWriter(jvmDirectory, repository, segments, counter);
            loop = new SessionLoop(this, options.duration(), System::nanoTime, SessionLoop::sleep);
            recording = new FlightRecording(internals, repository, this);
            monitorEvents =
                    new MonitorEventSource(internals, writer, counter, recording::isShared, loop::reportFailure);
            monitors = new MonitorEventSampler(
                    recording::setMonitorThreshold, monitorEvents::isBusy, monitorEvents::countEvents);
        } catch (IOException | RuntimeException | Error e) {
            sampler.awaitResult();
            removeInstrumentation();
            throw e;
        }
    }

    /** Returns once the recording runs. A session that fails to start is undone. */
    static Session start(AgentOptions options, Instrumentation instrumentation, Destination destination)
            throws IOException {
        Session session = new Session(options, instrumentation, destination);
        try {
            session.startRecording();
        } catch (IOException | RuntimeException | Error e) {
            session.sampler.awaitResult();
            session.loop.shutDown();
            throw e;
        }
        return session;
    }

    private void startRecording() throws IOException {
        recording.configure();
        Optional<StackSampler> loadedSampler = sampler.awaitResult();
        loadedSampler
                .map(StackSampler::getDescription)
                .ifPresentOrElse(recording::setSamplerDescription, recording::enableJfrSampler);
        recording.start();
        writer.reserveSpace();
        startProbes();
        recording.enableMonitorEvents();
        monitorEvents.flush();
        writer.start(loadedSampler.orElse(null));
        jvmDirectory.markStarted();
        isStarted = true;
        DaemonThreads.start("monitors", monitors);
        DaemonThreads.start("session", loop);
    }

    private void raiseStackDepth(JdkInternals internals) {
        int depth = internals.raiseStackDepth(STACK_DEPTH);
        if (depth < MIN_SUFFICIENT_STACK_DEPTH) {
            jvmDirectory.writeNotice(
                    "stack-depth",
                    "JFR had already started in that JVM, so the stacks of waits stop at " + depth
                            + " frames. Start it with -XX:FlightRecorderOptions:stackdepth=" + STACK_DEPTH + ".");
        }
    }

    private StackSampler loadSampler(JdkInternals internals) throws IOException {
        return new StackSampler(
                AsyncProfilerLibrary.load(jvmDirectory.directory(), internals),
                jvmDirectory,
                System::nanoTime,
                ManagementFactory.getThreadMXBean()::getThreadCount);
    }

    private void reportSamplerFailure(Throwable cause) {
        jvmDirectory.writeNotice(
                "sampler",
                "async-profiler could not run (" + Failures.describe(cause) + "). JFR took the stack samples, so they"
                        + " lack native frames and sleeping threads.");
    }

    private static ContentionRecorder installProbes(Instrumentation instrumentation, JdkInternals internals)
            throws IOException, ReflectiveOperationException {
        if (internals.isDumpingStaticArchive()) {
            // The archive omits modified classes, and HotSpot dereferences null if it requires one of them.
            throw new IOException(
                    "the JVM is creating an AOT cache, and would crash at exit with modified JDK classes");
        }
        return ContentionRecorder.install(instrumentation);
    }

    private void startProbes() {
        try {
            Optional<ContentionRecorder> recorder = probes.awaitResult();
            if (recorder.isPresent()) {
                recorder.get().start();
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            reportProbeFailure(e);
        }
    }

    private void reportProbeFailure(Throwable cause) {
        jvmDirectory.writeNotice(
                "probes",
                "Only monitors are recorded, because no class was instrumented: " + Failures.describe(cause) + ".");
    }

    boolean hasEnded() {
        return hasEnded;
    }

    boolean isWritingTo(Spool spool) {
        return destination.spool().directory().equals(spool.directory());
    }

    /** Copies the recording so far to {@code target}. */
    void copyTo(JvmDirectory target) throws IOException {
        recording.rotateChunk();
        writer.readSnapshot(segments -> segments.copyTo(target));
    }

    @Override
    public boolean poll() throws IOException {
        writer.reserveSpace();
        return !destination.spool().isStopRequested();
    }

    @Override
    public boolean update() throws IOException {
        if (destination.spool().isAbandoned()) {
            return false;
        }
        recording.checkOtherRecordings();
        if (!recording.isShared()) {
            repository.reserveNextChunk();
        } else if (!isSharingReported) {
            isSharingReported = jvmDirectory.writeNotice("shared-recording", MonitorEventSource.SHARING_MESSAGE);
        }
        monitorEvents.flushIfStale();
        writer.copyJdkChunks();
        isSavePending = isSavePending || destination.pollSaveRequest();
        isChunkRotationPending = isChunkRotationPending || writer.rotateSegmentIfDue();
        if (writer.updateSampler()) {
            recording.enableJfrSampler();
        }
        if (isChunkRotationPending || isSavePending || recording.needsRotation()) {
            recording.rotateChunk();
            isChunkRotationPending = false;
        }
        if (isSavePending) {
            writer.readSnapshot(segments -> destination.saveSnapshot());
            isSavePending = false;
        }
        return true;
    }

    @Override
    public void reportEarlyStop(Throwable cause) {
        writer.releaseReservation();
        jvmDirectory.writeNotice(
                Destination.STOPPED_EARLY_NOTICE, "The recording stopped early: " + Failures.describe(cause) + ".");
    }

    @Override
    public void stop() {
        stopEvents();
        recording.close();
    }

    /** Restores the classes after the recording stops, so that the time for that is not in the profile. */
    @Override
    public void close() {
        finishSpool();
        if (!isExiting) {
            removeInstrumentation();
        }
        hasEnded = true;
        if (isStarted) {
            destination.releaseLivenessLock();
        }
    }

    @Override
    public void onExit() {
        isExiting = true;
        stopEvents();
    }

    @Override
    public void onStop(boolean isExternal) {
        loop.requestStop();
        if (isExternal) {
            reportEarlyStop(new IOException("the program or another tool stopped Holdup's JFR recording"));
        }
        finishSpool();
    }

    @Override
    public void onFailure(Throwable failure) {
        loop.reportFailure(failure);
    }

    private void stopEvents() {
        closeProbes(ContentionRecorder::stop);
        monitors.stop();
    }

    private void removeInstrumentation() {
        closeProbes(ContentionRecorder::close);
        directives.close();
    }

    private void closeProbes(Consumer<ContentionRecorder> step) {
        try {
            probes.awaitResult().ifPresent(step);
        } catch (RuntimeException | LinkageError e) {
            jvmDirectory.writeNotice("probes", "The instrumentation was not removed: " + Failures.describe(e) + ".");
        }
    }

    private synchronized void finishSpool() {
        writer.finish();
        if (isStarted && !isDelivered) {
            destination.finish();
            isDelivered = true;
        }
    }
}
