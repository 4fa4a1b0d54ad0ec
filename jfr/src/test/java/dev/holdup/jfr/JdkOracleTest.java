package dev.holdup.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.Timespan;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reader must agree with {@code jdk.jfr.consumer}, event by event, on what the running JDK writes. */
class JdkOracleTest {
    private static final String ALL_TYPES = "oracle.AllTypesEvent";
    private static final String PARK = "jdk.ThreadPark";

    private static Path file;

    @Name(ALL_TYPES)
    @SuppressWarnings("UnusedVariable") // JFR reads the fields.
    static final class AllTypesEvent extends jdk.jfr.Event {
        boolean flag;
        byte small;
        char letter;
        int number;
        float single;
        double precise;
        String text;
        Class<?> type;

        @Timespan(Timespan.MICROSECONDS)
        long span;

        long large;
    }

    private record DecodedEvent(String type, long start, long duration, List<Object> values) {}

    @BeforeAll
    static void writeRecording(@TempDir Path directory) throws IOException {
        file = directory.resolve("oracle.jfr");
        Random random = new Random(1);
        try (Recording recording = new Recording()) {
            recording.enable(AllTypesEvent.class);
            recording.enable(PARK).withThreshold(Duration.ZERO).withStackTrace();
            recording.start();
            for (int i = 0; i < 2_400; i++) {
                emitEvents(random, random.nextInt(5), i == 77 ? "long ".repeat(70_000) : null);
                if (i % 800 == 400) {
                    try (Recording rotation = new Recording()) {
                        rotation.start();
                    }
                }
            }
            recording.dump(file);
        }
    }

    private static void emitEvents(Random random, int depth, String text) {
        if (depth > 0) {
            emitEvents(random, depth - 1, text);
            return;
        }
        String[] texts = {null, "", "short", "ünï 漢字 😀", "long enough to go into the pool of strings"};
        AllTypesEvent event = new AllTypesEvent();
        event.begin();
        event.flag = random.nextBoolean();
        event.small = (byte) random.nextInt();
        event.letter = (char) random.nextInt();
        event.number = random.nextInt() >> random.nextInt(32);
        event.single = random.nextFloat();
        event.precise = random.nextGaussian();
        event.text = text == null ? texts[random.nextInt(texts.length)] : text;
        event.type = random.nextBoolean() ? String.class : AllTypesEvent.class;
        event.span = random.nextInt(1_000_000);
        event.large = random.nextLong() >> random.nextInt(64);
        event.commit();
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park(random);
    }

    @Test
    void agreesOnEveryEventOfEveryChunk() throws IOException {
        assertMatchesJdk(Long.MAX_VALUE);
    }

    @Test
    void slicesHoldEveryEventOnce() throws IOException {
        assertMatchesJdk(1);
    }

    @Test
    void rejectsAFieldNameThatTheTypeDoesNotDeclare() throws IOException {
        try (JfrFile recording = JfrFile.open(file)) {
            Chunk chunk = recording.chunks().get(0);
            EventScanner scanner = new EventScanner(new ConstantPools(chunk));
            scanner.onEvent(PARK, event -> event.getLong("adress"));

            assertThatThrownBy(() -> scanner.scan(chunk.toSlice()))
                    .isInstanceOf(MalformedChunkException.class)
                    .hasMessage("type jdk.ThreadPark has no field adress");
        }
    }

    @Test
    void writesTheHeaderThatItParsed() throws IOException {
        byte[] bytes = Arrays.copyOf(Files.readAllBytes(file), ChunkHeader.BYTES);

        assertThat(ChunkHeader.parse(bytes, Files.size(file)).toBytes()).isEqualTo(bytes);
    }

    private static void assertMatchesJdk(long sliceBytes) throws IOException {
        List<DecodedEvent> expected = new ArrayList<>();
        for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
            if (List.of(ALL_TYPES, PARK).contains(event.getEventType().getName())) {
                expected.add(decodeWithJdk(event));
            }
        }
        List<DecodedEvent> actual = readEvents(sliceBytes);
        expected.sort(Comparator.comparing(DecodedEvent::type));
        actual.sort(Comparator.comparing(DecodedEvent::type));
        assertThat(actual).hasSameSizeAs(expected).hasSizeGreaterThanOrEqualTo(4_800);
        for (int i = 0; i < actual.size(); i++) {
            assertThat(actual.get(i).values).isEqualTo(expected.get(i).values);
            assertThat(actual.get(i).duration).isCloseTo(expected.get(i).duration, within(1L));
            // The JDK rounds times to a double, and later ones read every chunk by the first one's clock.
            assertThat(actual.get(i).start)
                    .isCloseTo(expected.get(i).start, within(Runtime.version().feature() == 17 ? 256L : 50_000_000));
        }
    }

    private static List<DecodedEvent> readEvents(long sliceBytes) throws IOException {
        List<DecodedEvent> events = new ArrayList<>();
        try (JfrFile recording = JfrFile.open(file)) {
            assertThat(recording.damagedRanges()).isEmpty();
            assertThat(recording.chunks()).hasSizeGreaterThan(3);
            for (Chunk chunk : recording.chunks()) {
                ConstantPools constants = new ConstantPools(chunk);
                EventScanner scanner = new EventScanner(constants);
                for (String type : List.of(ALL_TYPES, PARK)) {
                    scanner.onEvent(type, event -> events.add(decodeWithScanner(event)));
                }
                new EventScanner(constants)
                        .scanAndSplit(chunk.toSlice(), sliceBytes)
                        .forEach(scanner::scan);
            }
        }
        return events;
    }

    private static DecodedEvent decodeWithJdk(RecordedEvent event) {
        List<Object> values = new ArrayList<>();
        values.add(event.getThread().getJavaName() + event.getThread().getOSThreadId());
        event.getStackTrace()
                .getFrames()
                .forEach(frame -> values.add(frame.getMethod().getName() + frame.getLineNumber() + frame.getType()));
        if (event.hasField("large")) {
            values.addAll(List.of(
                    event.getBoolean("flag"), event.getLong("small"), event.getLong("letter"), event.getInt("number")));
            values.addAll(List.of(event.getDouble("single"), event.getDouble("precise"), event.getLong("large")));
            values.addAll(List.of(
                    event.getDuration("span").toNanos(), event.getClass("type").getName()));
            values.add(Objects.requireNonNullElse(event.getString("text"), ""));
        } else {
            values.addAll(List.of(event.getLong("timeout"), event.getLong("address")));
        }
        return new DecodedEvent(
                event.getEventType().getName(),
                Duration.between(Instant.EPOCH, event.getStartTime()).toNanos(),
                event.getDuration().toNanos(),
                values);
    }

    private static DecodedEvent decodeWithScanner(Event event) {
        List<Object> values = new ArrayList<>();
        Struct thread = event.getConstant("eventThread");
        values.add(thread.getString("javaName") + thread.getLong("osThreadId"));
        Struct stackTrace = event.getConstant("stackTrace");
        stackTrace.forEachElement(
                stackTrace.type().getField("frames"),
                frame -> values.add(frame.getConstant("method").getString("name")
                        + frame.getInt("lineNumber")
                        + frame.getString("type")));
        if (event.hasField("large")) {
            values.addAll(List.of(
                    event.getBoolean("flag"), event.getLong("small"), event.getLong("letter"), event.getInt("number")));
            values.addAll(List.of(event.getDouble("single"), event.getDouble("precise"), event.getLong("large")));
            values.add(event.getNanos("span"));
            values.add(event.getConstant("type").getString("name").replace('/', '.'));
            values.add(event.getString("text"));
        } else {
            values.addAll(List.of(event.getLong("timeout"), event.getLong("address")));
        }
        return new DecodedEvent(event.type().name(), event.getStartNanos(), event.getDurationNanos(), values);
    }
}
