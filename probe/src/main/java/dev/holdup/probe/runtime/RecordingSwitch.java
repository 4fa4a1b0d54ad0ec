package dev.holdup.probe.runtime;

import dev.holdup.probe.event.CasRetryEvent;
import dev.holdup.probe.event.FlushEvent;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.event.ParkEvent;
import dev.holdup.probe.event.SpinEvent;
import java.util.stream.Stream;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** Gives the probe API a runtime and a sampler while any JFR recording enables its events. It never starts JFR. */
public final class RecordingSwitch {
    private static volatile @Nullable ProbeRuntime runtime;
    private static volatile @Nullable SamplerThread sampler;

    static {
        FlightRecorder.addListener(new Listener());
    }

    private RecordingSwitch() {}

    /** Runs the static initializer now, and not inside a critical section. */
    public static void install() {}

    /** Returns null while nothing records. */
    public static @Nullable ProbeRuntime getRuntime() {
        return runtime;
    }

    private static synchronized void setEnabled(boolean isEnabled) {
        SamplerThread running = sampler;
        if (isEnabled && running == null) {
            ProbeRuntime started = new ProbeRuntime(Clock.SYSTEM, EventSink.JFR);
            SamplerThread thread = new SamplerThread(started, ContentionSource.NONE, new StackTable(started.sink));
            thread.start();
            sampler = thread;
            runtime = started;
        } else if (!isEnabled && running != null) {
            runtime = null;
            sampler = null;
            running.stop();
        }
    }

    private static final class Listener implements FlightRecorderListener {
        @Override
        public void recorderInitialized(FlightRecorder recorder) {
            ProbeRuntime.preload();
            FlightRecorder.addPeriodicEvent(FlushEvent.class, Listener::flush);
            update();
        }

        @Override
        public void recordingStateChanged(Recording recording) {
            update();
        }

        private static void flush() {
            SamplerThread running = sampler;
            if (running != null) {
                running.flush();
            }
        }

        private static void update() {
            setEnabled(Stream.of(ParkEvent.class, SpinEvent.class, CasRetryEvent.class, HoldEvent.class)
                    .anyMatch(type -> EventType.getEventType(type).isEnabled()));
        }
    }
}
