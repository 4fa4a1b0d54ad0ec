package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.StackTable;
import java.util.Arrays;

/** A method or native function, with its interned frames by line. The chunks of a file share it across threads. */
final class MethodSymbol {
    /** Keeps the linear search short. Further lines are looked up in the stack table. */
    private static final int MAX_CACHED_LINES = 32;

    private final StackTable stackTable;
    private final String name;
    private final Frame.Kind kind;

    /** Replaced on each addition. A method has few lines that are on a stack. */
    private volatile Frame[] frames = {};

    /**
     * A method as a chunk describes it.
     *
     * @param className for a native function, its library
     * @param frameType the JFR frame type of the first frame in which the chunk uses the method
     */
    record Key(String className, String name, String frameType, boolean isAsyncProfiler) {}

    /** For the JDK, the frame type "Native" is a Java method declared {@code native}. For async-profiler it is C. */
    MethodSymbol(Key key, StackTable stackTable) {
        this.stackTable = stackTable;
        boolean isNative = key.frameType.equals("C++") || (key.isAsyncProfiler && key.frameType.equals("Native"));
        if (key.name.isEmpty()) {
            name = "[unknown]";
            kind = Frame.Kind.UNRESOLVED;
        } else if (key.frameType.equals("Kernel")) {
            name = key.name.replace("_[k]", "");
            kind = Frame.Kind.KERNEL;
        } else if (isNative || key.className.isEmpty()) {
            name = key.name;
            boolean isUnresolved = name.startsWith("/") || name.startsWith("[") || name.startsWith("unknown");
            kind = isUnresolved ? Frame.Kind.UNRESOLVED : Frame.Kind.NATIVE;
        } else {
            name = key.className + "." + key.name;
            kind = Frame.Kind.JAVA;
        }
    }

    Frame getFrame(int recordedLine) {
        int line = kind == Frame.Kind.JAVA ? Math.max(Frame.NO_LINE, recordedLine) : Frame.NO_LINE;
        for (Frame frame : frames) {
            if (frame.line() == line) {
                return frame;
            }
        }
        return addFrame(line);
    }

    private synchronized Frame addFrame(int line) {
        Frame frame = stackTable.internFrame(name, line, kind);
        if (frames.length < MAX_CACHED_LINES) {
            Frame[] extended = Arrays.copyOf(frames, frames.length + 1);
            extended[frames.length] = frame;
            frames = extended;
        }
        return frame;
    }
}
