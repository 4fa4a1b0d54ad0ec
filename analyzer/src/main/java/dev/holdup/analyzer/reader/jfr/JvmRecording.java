package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.jfr.Chunk;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The chunks that the JDK and async-profiler wrote during one recording of one JVM. */
final class JvmRecording {
    /** The JDK starts a chunk as it ends the previous one, and no JVM starts within this time. */
    private static final long MAX_JDK_GAP_NANOS = 50_000_000;

    private static final long MAX_ASYNC_PROFILER_GAP_NANOS = 1_000_000_000;

    private final List<Chunk> chunks = new ArrayList<>();
    private final IdentityHashMap<Chunk, Chunk> previousJdkChunks = new IdentityHashMap<>();
    private final WriterState jdk = new WriterState();
    private final WriterState asyncProfiler = new WriterState();
    private final RecordingContext context = new RecordingContext();

    private static final class WriterState {
        @Nullable
        Chunk lastChunk;

        Interval interval = Interval.EMPTY;
    }

    /** No chunk identifies its process reliably, so JVMs are distinguished by the order and times of the chunks. */
    static List<JvmRecording> groupChunks(List<Chunk> chunks) {
        List<JvmRecording> jvms = new ArrayList<>();
        JvmRecording current = null;
        JvmRecording lastWithJdkChunk = null;
        for (Chunk chunk : chunks) {
            if (lastWithJdkChunk != null && lastWithJdkChunk.isContinuedBy(chunk)) {
                current = lastWithJdkChunk;
            } else if (current == null || !current.isContinuedBy(chunk)) {
                current = new JvmRecording();
                jvms.add(current);
            }
            current.addChunk(chunk);
            if (current.jdk.lastChunk != null) {
                lastWithJdkChunk = current;
            }
        }
        return jvms;
    }

    static boolean isAsyncProfilerChunk(Chunk chunk) {
        return chunk.metadata().hasTypeWithPrefix("profiler.");
    }

    static Interval getInterval(Chunk chunk) {
        return new Interval(chunk.header().startNanos(), chunk.header().endNanos());
    }

    Interval getInterval() {
        return jdk.interval.span(asyncProfiler.interval);
    }

    List<Chunk> chunks() {
        return chunks;
    }

    /** What the first pass collected. It does not change afterwards. */
    RecordingContext context() {
        return context;
    }

    boolean hasAsyncProfiler() {
        return asyncProfiler.lastChunk != null;
    }

    @Nullable
    Chunk findPreviousJdkChunk(Chunk chunk) {
        return previousJdkChunks.get(chunk);
    }

    private boolean isContinuedBy(Chunk chunk) {
        boolean isAsync = isAsyncProfilerChunk(chunk);
        Interval next = getInterval(chunk);
        boolean overlapsOtherWriter = (isAsync ? jdk : asyncProfiler).interval.overlaps(next);
        Chunk lastChunk = (isAsync ? asyncProfiler : jdk).lastChunk;
        if (lastChunk == null) {
            return overlapsOtherWriter;
        }
        Interval last = getInterval(lastChunk);
        long gap = next.start() - last.end();
        boolean isLater = next.start() > last.start() && gap > -MAX_JDK_GAP_NANOS;
        return isLater
                && (isAsync ? overlapsOtherWriter || gap < MAX_ASYNC_PROFILER_GAP_NANOS : gap < MAX_JDK_GAP_NANOS);
    }

    private void addChunk(Chunk chunk) {
        WriterState writer = isAsyncProfilerChunk(chunk) ? asyncProfiler : jdk;
        if (writer == jdk && jdk.lastChunk != null) {
            previousJdkChunks.put(chunk, jdk.lastChunk);
        }
        writer.lastChunk = chunk;
        writer.interval = writer.interval.span(getInterval(chunk));
        chunks.add(chunk);
    }
}
