package dev.holdup.agent.session;

import dev.holdup.probe.event.NoticeEvent;
import dev.holdup.probe.event.RecordingEvent;
import dev.holdup.probe.runtime.ProbeRuntime;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import org.jspecify.annotations.Nullable;

/**
 * Holdup's JFR recording, with only the events that it needs.
 *
 * <p>At exit JFR's shutdown hook stops it. A second hook would race with that one, so the session's last steps run inside
 * the stop: one as the last chunk ends, and one after it is written.
 */
final class FlightRecording implements FlightRecorderListener {
    static final List<String> MONITOR_EVENTS = List.of("jdk.JavaMonitorEnter", "jdk.JavaMonitorWait");

    private static final String NAME = "holdup";
    private static final String JAVA_HOME = System.getProperty("java.home");
    private static final String JFR_SAMPLER = "JFR";

    /** Never committed. Its periodic hook runs as each chunk ends. */
    @Name("holdup.ChunkEnd")
    @Period("endChunk")
    static final class ChunkEnd extends Event {}

    /** JFR may hold its recorder lock during these calls. */
    interface Listener {
        /** The JVM is exiting, and events are still recorded. */
        void onExit();

        /** The recording has stopped. With {@code isExternal}, the program or a tool such as {@code jcmd} stopped it. */
        void onStop(boolean isExternal);

        /** A callback failed. JFR would log an exception on the program's standard output. */
        void onFailure(Throwable failure);
    }

    private final Recording recording = new Recording();
    private final Map<String, String> settings = new HashMap<>();
    private final List<MonitorThreshold> thresholds = new ArrayList<>();
    private final Runnable chunkBeginHook = this::onChunkBegin;
    private final Runnable chunkEndHook = this::onChunkEnd;
    private final @Nullable String mainClass =
            MainClass.find(System.getProperty("sun.java.command", ""), System.getProperty("java.class.path", ""));
    private final JdkInternals internals;
    private final JfrRepository repository;
    private final Listener listener;
    private volatile String samplerDescription = JFR_SAMPLER;
    private volatile boolean isShared;
    private volatile boolean hasChunkBeginFailed;
    private volatile boolean isClosing;

    FlightRecording(JdkInternals internals, JfrRepository repository, Listener listener) {
        this.internals = internals;
        this.repository = repository;
        this.listener = listener;
    }

    /** Registers the events and the hooks. Holdup's events are enabled by their annotations. */
    void configure() {
        // A pinned thread keeps its carrier, so this threshold allows 1,000 events per second for each carrier.
        enableEvent("jdk.VirtualThreadPinned", true);
        settings.put("jdk.VirtualThreadPinned#threshold", "1 ms");
        for (String event : List.of("jdk.GCPhasePause", "jdk.DataLoss", "jdk.ThreadStart", "jdk.ThreadEnd")) {
            enableEvent(event, false);
        }
        for (EventType type : FlightRecorder.getFlightRecorder().getEventTypes()) {
            if (MONITOR_EVENTS.contains(type.getName())) {
                thresholds.add(new MonitorThreshold(type.getName(), type.getId(), internals.getThresholdSetter(type)));
            }
        }
        recording.setName(NAME);
        recording.setToDisk(true);
        // The spool has the history, and chunks are copied through open descriptors.
        recording.setMaxAge(Duration.ofMillis(1));
        FlightRecorder.register(NoticeEvent.class);
        FlightRecorder.addPeriodicEvent(RecordingEvent.class, chunkBeginHook);
        FlightRecorder.addPeriodicEvent(ChunkEnd.class, chunkEndHook);
        FlightRecorder.addListener(this);
    }

    private void enableEvent(String name, boolean hasStackTrace) {
        settings.put(name + "#enabled", "true");
        settings.put(name + "#stackTrace", Boolean.toString(hasStackTrace));
    }

    void setSamplerDescription(String description) {
        samplerDescription = description;
    }

    /** Makes JFR take the stack samples, in place of async-profiler. */
    void enableJfrSampler() {
        samplerDescription = JFR_SAMPLER;
        for (String event : List.of("jdk.ExecutionSample", "jdk.NativeMethodSample")) {
            enableEvent(event, true);
            settings.put(event + "#period", StackSampler.BASE_INTERVAL.toMillis() + " ms");
        }
        recording.setSettings(settings);
    }

    void start() throws IOException {
        checkOtherRecordings();
        recording.setSettings(settings);
        repository.requireFreeSpace();
        recording.start();
    }

    /** Called after the instrumentation starts, so that all kinds of waits cover the same interval. */
    void enableMonitorEvents() {
        for (String event : MONITOR_EVENTS) {
            enableEvent(event, true);
            settings.put(event + "#threshold", "0 ns");
        }
        recording.setSettings(settings);
    }

    void setMonitorThreshold(long nanos) {
        thresholds.forEach(threshold -> threshold.request(nanos));
    }

    /** Whether another recording was running at the last check. It then contains Holdup's events too. */
    boolean isShared() {
        return isShared;
    }

    /** Adapts to the recordings that run now. Throws if one of them cannot run beside this one. */
    void checkOtherRecordings() throws IOException {
        for (Recording other : updateSharing()) {
            if (!other.isToDisk()) {
                throw new IOException(
                        "the JVM has an in-memory JFR recording (disk=false), which loses its events while"
                                + " any recording writes to disk");
            }
        }
    }

    private List<Recording> updateSharing() {
        List<Recording> running = listOtherRecordings();
        running.removeIf(other -> other.getState() != RecordingState.RUNNING);
        isShared = !running.isEmpty();
        List<Map<String, String>> otherSettings =
                running.stream().map(Recording::getSettings).toList();
        thresholds.forEach(threshold -> threshold.update(otherSettings));
        return running;
    }

    /** Excludes the copy that {@link #rotateChunk} makes, and the temporary recordings of a dump, which are null. */
    private List<Recording> listOtherRecordings() {
        List<Recording> others =
                new ArrayList<>(FlightRecorder.getFlightRecorder().getRecordings());
        others.removeIf(other ->
                other == null || other.equals(recording) || other.getName().equals("Clone of " + NAME));
        return others;
    }

    /** Whether the current chunk was not opened, or could be exclusive and is not. */
    boolean needsRotation() {
        return hasChunkBeginFailed || repository.needsRotation(isShared);
    }

    /** Starts a new chunk, which is a side effect of stopping a copy of a recording. */
    void rotateChunk() throws IOException {
        if (!isShared) {
            repository.reserveNextChunk();
        }
        requireFreeDescriptors(8);
        recording.copy(true).close();
    }

    /** JFR aborts the JVM if it cannot open the next chunk. */
    private static void requireFreeDescriptors(int count) throws IOException {
        if (count > 0) {
            InputStream stream = new FileInputStream(JAVA_HOME + "/lib/modules");
            try (stream) {
                requireFreeDescriptors(count - 1);
            }
        }
    }

    /** Stops the recording if it is running, and unregisters it. A call that fails can be repeated. */
    void close() {
        isClosing = true;
        try (recording) {
            if (recording.getState() == RecordingState.RUNNING) {
                recording.stop();
            }
        } finally {
            FlightRecorder.removeListener(this);
            FlightRecorder.removePeriodicEvent(chunkBeginHook);
            FlightRecorder.removePeriodicEvent(chunkEndHook);
        }
        updateSharing();
        thresholds.forEach(MonitorThreshold::close);
    }

    @Override
    public void recordingStateChanged(Recording changed) {
        try {
            if (changed.equals(recording) && changed.getState() == RecordingState.STOPPED) {
                listener.onStop(!isClosing && !isExiting());
            }
        } catch (RuntimeException | Error e) {
            listener.onFailure(e);
        }
    }

    private void onChunkEnd() {
        try {
            if (isExiting()) {
                listener.onExit();
            }
            // A recording that has not started may be the cause of this rotation, and would share the next chunk.
            if (listOtherRecordings().stream().allMatch(other -> other.getState() == RecordingState.STOPPED)) {
                repository.prepareChunk();
            }
        } catch (IOException | RuntimeException | Error e) {
            listener.onFailure(e);
        }
    }

    private void onChunkBegin() {
        try {
            hasChunkBeginFailed = true;
            repository.openNewChunks(!updateSharing().isEmpty());
            internals.resetStringPool();
            commitRecordingEvent();
            hasChunkBeginFailed = false;
        } catch (IOException | RuntimeException | Error e) {
            listener.onFailure(e);
        }
    }

    private static boolean isExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    private void commitRecordingEvent() {
        StringJoiner collectors = new StringJoiner(", ");
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            collectors.add(collector.getName());
        }
        RecordingEvent event = new RecordingEvent();
        event.pid = ProcessHandle.current().pid();
        event.jdk = Runtime.version().toString();
        event.collector = collectors.toString();
        event.cpus = Runtime.getRuntime().availableProcessors();
        event.sampler = samplerDescription;
        event.eventBudget = ProbeRuntime.WAIT_EVENTS_PER_SECOND;
        event.wakeupBudget = ProbeRuntime.WAKEUP_EVENTS_PER_SECOND;
        event.mainClass = mainClass;
        event.cpuInterval = StackSampler.BASE_INTERVAL.toNanos();
        event.wallInterval = samplerDescription.equals(JFR_SAMPLER) ? 0 : StackSampler.BASE_INTERVAL.toNanos();
        event.commit();
    }
}
