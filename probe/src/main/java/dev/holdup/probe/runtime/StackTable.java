package dev.holdup.probe.runtime;

import dev.holdup.probe.event.StackEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Writes each distinct stack of another thread once in a chunk, and gives it an id. Only the sampler uses it. */
public final class StackTable {
    public static final int MAX_FRAMES = 512;

    /** Bounds the heap that the table uses. Past it, stacks are written again under new ids. */
    private static final int MAX_CHARS = 2 << 20;

    /** Ids are unique in a JVM. The probe API and the agent each have a copy of this class, so they start at random. */
    private int lastId = new SplittableRandom().nextInt(1 << 30);

    private final EventSink sink;
    private final Map<String, Integer> ids = new HashMap<>();
    private int retainedChars;
    private long writtenChars;

    public StackTable(EventSink sink) {
        this.sink = sink;
    }

    /** Formats one {@code class.method:line} on each line, innermost first. */
    public static String format(StackTraceElement[] frames) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
            text.append(frames[i].getClassName()).append('.').append(frames[i].getMethodName());
            text.append(':').append(Math.max(0, frames[i].getLineNumber())).append('\n');
        }
        return text.toString();
    }

    /** Returns the id of a formatted stack, and commits the stack if this chunk lacks it. */
    public int intern(String frames) {
        Integer id = ids.get(frames);
        if (id != null) {
            return id;
        }
        if (retainedChars > MAX_CHARS) {
            clear();
        }
        StackEvent event = new StackEvent();
        event.id = ++lastId;
        event.frames = frames;
        sink.commit(event);
        ids.put(frames, event.id);
        retainedChars += frames.length();
        writtenChars += frames.length();
        return event.id;
    }

    long getWrittenChars() {
        return writtenChars;
    }

    void clear() {
        ids.clear();
        retainedChars = 0;
    }
}
