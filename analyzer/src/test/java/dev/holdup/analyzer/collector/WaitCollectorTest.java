package dev.holdup.analyzer.collector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.holdup.analyzer.attribution.AttributionContext;
import dev.holdup.analyzer.attribution.EventAttributor;
import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.collector.WaitCollector.WaitSource;
import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Timeline;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.InputSource;
import dev.holdup.analyzer.reader.event.WaitSeries;
import dev.holdup.analyzer.reader.jfr.JfrReader;
import dev.holdup.analyzer.reader.jfr.TestRecordingBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitCollectorTest {
    @Test
    void aCollectorReceivesEachWaitWithItsProcessThreadAndLock() throws IOException {
        TestRecordingBuilder recording = new TestRecordingBuilder(1_000, 1);
        recording.addEvent("holdup.Recording", 0).with("pid", 4242L);
        recording.addLockWait("a", "A.run:1", 7, 10, 12);
        recording.addLockWait("a", "A.run:1", 7, 20, 23);
        recording.addMonitorEnter("b", "B.run:1", 1, 30, 34);
        WaitLister lister = new WaitLister();
        AttributionContext context = AttributionContext.of(ReadOptions.DEFAULT);

        try (InputSource source = new InputSource("test", new ByteArrayInputStream(recording.toBytes()), null);
                JfrReader reader = JfrReader.open(source, context.stackTable())) {
            reader.readEvents(new EventAttributor(reader.readProcesses(), context, List.of(lister)));
        }

        // The test writer uses the hash code of a thread's name as its id.
        assertThat(lister.lockNamesByWait)
                .containsOnly(
                        entry("pid 4242 tid 97 2 ms", "ReentrantLock in A.run"),
                        entry("pid 4242 tid 97 3 ms", "ReentrantLock in A.run"),
                        entry("pid 4242 tid 98 4 ms", "Object in B.run"));
    }

    @Test
    void theTimelineLaysInputsEndToEndInABoundedNumberOfSteps(@TempDir Path directory) throws IOException {
        TestRecordingBuilder recording = new TestRecordingBuilder(1_000, 1).withAgent();
        recording.addLockWait("a", "A.run:1", 7, 501, 504);
        for (int i = 0; i < 5; i++) {
            Files.write(directory.resolve(i + ".jfr"), recording.toBytes());
        }

        Timeline timeline = ProfileLoader.load(List.of(directory.toString()), ReadOptions.DEFAULT)
                .timeline();

        List<Double> steps = timeline.waitNanos().values().iterator().next();
        assertThat(steps).hasSize(250);
        for (int step = 0; step < steps.size(); step++) {
            assertThat(steps.get(step)).isEqualTo(step % 50 == 25 ? 3e6 : 0);
        }
    }

    private static final class WaitLister implements WaitCollector {
        final Map<String, String> lockNamesByWait = new HashMap<>();
        private final Map<String, Integer> instanceIdsByWait = new HashMap<>();
        private long pid;

        @Override
        public void startProcess(ProcessScope process) {
            pid = process.info().pid();
        }

        @Override
        public void addWaits(WaitSource source, WaitSeries waits) {
            for (int i = 0; i < waits.size(); i++) {
                String wait = "pid " + pid + " tid " + waits.key().thread().id() + " "
                        + waits.getDurationNanos(i) / 1_000_000 + " ms";
                instanceIdsByWait.put(wait, source.instanceId());
            }
        }

        @Override
        public void endProcess(List<Lock> locksByInstanceId) {
            instanceIdsByWait.forEach((wait, id) ->
                    lockNamesByWait.put(wait, locksByInstanceId.get(id).name()));
        }
    }
}
