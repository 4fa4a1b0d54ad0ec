package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.reader.InputSource;
import dev.holdup.analyzer.reader.event.EventSink;
import dev.holdup.analyzer.reader.event.PagePool;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import dev.holdup.jfr.Chunk;
import dev.holdup.jfr.Chunk.Slice;
import dev.holdup.jfr.EventScanner;
import dev.holdup.jfr.JfrFile;
import dev.holdup.jfr.JfrFile.DamagedRange;
import dev.holdup.jfr.MalformedChunkException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads one JFR file. A malformed chunk or slice is skipped entirely, and reported in a warning. */
public final class JfrReader implements Closeable {
    private static final byte[] MAGIC = {'F', 'L', 'R', 0};

    /** Each slice resolves its distinct stacks again, so only a chunk of unusual size is split. */
    private static final long SLICE_BYTES = 32 << 20;

    /** An event's timestamp may be slightly later than the end time in its chunk's header. */
    private static final long CHUNK_END_TOLERANCE_NANOS = 100_000_000;

    /** The memory that a task may need for a slice in which every event has a new stack. */
    private static final long BYTES_PER_TASK = 128L << 20;

    /** One thread consumes the batches, and cannot keep up with more tasks. */
    private static final int MAX_TASKS = 8;

    private final String name;
    private final JfrFile file;
    private final SymbolCache symbolCache;
    private final List<JvmRecording> jvms;
    private final List<DamagedRange> damagedRanges;
    private final Map<Chunk, List<Slice>> slicesByChunk = new HashMap<>();
    private final PagePool pages = new PagePool();
    private final RecordingSummary summary;

    private JfrReader(String name, JfrFile file, StackTable stacks) {
        this.name = name;
        this.file = file;
        this.symbolCache = new SymbolCache(stacks);
        this.jvms = JvmRecording.groupChunks(file.chunks());
        this.damagedRanges = new ArrayList<>(file.damagedRanges());
        this.summary = new RecordingSummary(name);
    }

    public static boolean canRead(InputSource source) {
        return source.startsWith(MAGIC);
    }

    /** Opens the file. Reading it afterwards may throw {@link UncheckedIOException}. */
    public static JfrReader open(InputSource source, StackTable stacks) throws IOException {
        return new JfrReader(source.name(), JfrFile.open(source.getSeekableFile()), stacks);
    }

    /** Makes the first pass, and returns the processes in the order in which {@link #readEvents} visits them. */
    public List<ProcessInfo> readProcesses() {
        runTasks(jvms.stream().flatMap(jvm -> jvm.chunks().stream().map(chunk -> createContextTask(jvm, chunk))));
        jvms.removeIf(jvm -> jvm.chunks().stream().noneMatch(slicesByChunk::containsKey));
        return IntStream.range(0, jvms.size()).mapToObj(this::describeProcess).toList();
    }

    /** Makes the second pass. */
    public RecordingSummary readEvents(EventSink sink) {
        runTasks(IntStream.range(0, jvms.size()).boxed().flatMap(index -> createProcessTasks(index, sink)));
        if (summary.isEmpty()) {
            throw new InputException(name + " is a JFR recording with no readable chunk: "
                    + damagedRanges.getFirst().cause() + ". Record it again, or get a complete copy.");
        }
        summary.addDamagedRanges(damagedRanges);
        return summary;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** Work for any thread. It returns the action that publishes its result on the calling thread. */
    private interface Task {
        Runnable decode();
    }

    /** Publishes in task order, which makes the result deterministic. The limit on pending tasks bounds the memory. */
    private static void runTasks(Stream<Task> tasks) {
        Runtime runtime = Runtime.getRuntime();
        int maxTasks = Math.min(runtime.availableProcessors() + 1, MAX_TASKS);
        int concurrency = Math.clamp(runtime.maxMemory() / BYTES_PER_TASK, 1, maxTasks);
        tasks.gather(Gatherers.mapConcurrent(concurrency, Task::decode)).forEachOrdered(Runnable::run);
    }

    /** A recording by the JDK alone needs no context in advance, so its chunks are normally read only once. */
    private static boolean needsFirstPass(JvmRecording jvm, Chunk chunk) {
        return chunk.header().size() > 2 * SLICE_BYTES
                || jvm.hasAsyncProfiler()
                || chunk.metadata().hasTypeWithPrefix("holdup.");
    }

    private Task createContextTask(JvmRecording jvm, Chunk chunk) {
        if (!needsFirstPass(jvm, chunk)) {
            return () -> () -> {
                jvm.context().hasJdkSamples = true;
                slicesByChunk.put(chunk, List.of(chunk.toSlice()));
            };
        }
        return catchDamage(chunk.offset(), chunk.toSlice().end(), () -> {
            SymbolResolver symbols = new SymbolResolver(chunk, null, symbolCache);
            EventScanner scanner = new EventScanner(symbols.constants());
            ContextDecoder decoder = new ContextDecoder(scanner, symbols, jvm.hasAsyncProfiler());
            List<Slice> slices = scanner.scanAndSplit(chunk.toSlice(), SLICE_BYTES);
            RecordingContext context = decoder.finish();
            return () -> {
                jvm.context().addAll(context);
                slicesByChunk.put(chunk, slices);
            };
        });
    }

    private ProcessInfo describeProcess(int index) {
        JvmRecording jvm = jvms.get(index);
        return jvm.context().toProcessInfo(index, jvm.getInterval());
    }

    private Stream<Task> createProcessTasks(int index, EventSink sink) {
        JvmRecording jvm = jvms.get(index);
        // Tasks read the JVM's context concurrently, so what the second pass adds goes into a copy.
        RecordingContext finalContext = new RecordingContext();
        finalContext.addAll(jvm.context());
        List<Chunk> newestFirst = jvm.chunks().stream()
                .filter(slicesByChunk::containsKey)
                .sorted(Comparator.comparingLong(chunk -> -chunk.header().endNanos()))
                .toList();
        Task start = () -> () -> sink.startProcess(describeProcess(index));
        Task end = () -> () -> {
            summary.addJvm(finalContext, jvm.hasAsyncProfiler());
            sink.endProcess(finalContext.getSampleIntervals());
        };
        Stream<Task> batches = IntStream.range(0, newestFirst.size()).boxed().flatMap(i -> {
            long nextChunkEnd =
                    i + 1 < newestFirst.size() ? newestFirst.get(i + 1).header().endNanos() : 0;
            return createBatchTasks(jvm, newestFirst.get(i), nextChunkEnd, result -> {
                finalContext.addAll(result.context());
                summary.addEventTotals(result.eventTotals());
                sink.addBatch(result.batch());
            });
        });
        return Stream.of(Stream.of(start), batches, Stream.of(end)).flatMap(tasks -> tasks);
    }

    private Stream<Task> createBatchTasks(
            JvmRecording jvm, Chunk chunk, long nextChunkEnd, Consumer<BatchDecoder.Result> consumer) {
        SymbolResolver symbols = new SymbolResolver(chunk, jvm.findPreviousJdkChunk(chunk), symbolCache);
        return slicesByChunk.getOrDefault(chunk, List.of()).reversed().stream().map(slice -> {
            boolean isFirstSlice = slice.start() == chunk.toSlice().start();
            long watermark = (isFirstSlice ? nextChunkEnd : chunk.header().endNanos()) + CHUNK_END_TOLERANCE_NANOS;
            return catchDamage(isFirstSlice ? chunk.offset() : slice.start(), slice.end(), () -> {
                BatchDecoder decoder = new BatchDecoder(symbols, jvm.context(), pages);
                BatchDecoder.Result result = decoder.decode(slice, !needsFirstPass(jvm, chunk), watermark);
                return () -> consumer.accept(result);
            });
        });
    }

    private Task catchDamage(long startOffset, long endOffset, Task task) {
        return () -> {
            try {
                return task.decode();
            } catch (MalformedChunkException e) {
                return () -> damagedRanges.add(new DamagedRange(startOffset, endOffset - startOffset, e));
            }
        };
    }
}
