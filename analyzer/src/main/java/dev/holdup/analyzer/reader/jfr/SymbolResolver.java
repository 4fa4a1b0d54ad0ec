package dev.holdup.analyzer.reader.jfr;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.ThreadIdentity;
import dev.holdup.jfr.Chunk;
import dev.holdup.jfr.ConstantPools;
import dev.holdup.jfr.Event;
import dev.holdup.jfr.Field;
import dev.holdup.jfr.MalformedChunkException;
import dev.holdup.jfr.Struct;
import dev.holdup.jfr.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Resolves the constant ids of one chunk to threads, class names and stacks, each once. The chunk's slices share it. */
final class SymbolResolver {
    private final ConstantPools constants;
    private final SymbolCache cache;
    private final boolean isAsyncProfiler;
    private final LongObjectHashMap<ThreadIdentity> threads = new LongObjectHashMap<>();
    private final LongObjectHashMap<String> classNames = new LongObjectHashMap<>();

    private final Map<Type, LongObjectHashMap<String>> namesByType = new HashMap<>();
    private @Nullable StackDecoder stackDecoder;
    private @Nullable SymbolResolver previousChunk;

    /** JDK 17 writes the stack of a monitor wait that spans two chunks only into the first, {@code previousChunk}. */
    SymbolResolver(Chunk chunk, @Nullable Chunk previousChunk, SymbolCache cache) {
        this.constants = new ConstantPools(chunk);
        this.cache = cache;
        this.isAsyncProfiler = JvmRecording.isAsyncProfilerChunk(chunk);
        this.previousChunk = previousChunk == null ? null : new SymbolResolver(previousChunk, null, cache);
    }

    ConstantPools constants() {
        return constants;
    }

    SymbolCache cache() {
        return cache;
    }

    boolean isAsyncProfiler() {
        return isAsyncProfiler;
    }

    /** Returns a constant that is only a name, such as a thread state, or an empty string. */
    synchronized String getName(Field field, long id) {
        LongObjectHashMap<String> names = namesByType.computeIfAbsent(field.type(), _ -> new LongObjectHashMap<>());
        if (!names.containsKey(id)) {
            names.put(id, Objects.requireNonNullElse(constants.findString(field.type(), id), ""));
        }
        return names.get(id);
    }

    ThreadIdentity getThread(Event event, String fieldName) {
        Field field = event.type().getField(fieldName);
        return getThread(field, event.getLong(field));
    }

    synchronized ThreadIdentity getThread(Field field, long id) {
        ThreadIdentity thread = threads.get(id);
        if (thread == null) {
            Struct constant = constants.find(field.type(), id);
            thread = constant == null ? ThreadIdentity.UNKNOWN : decodeThread(constant);
            threads.put(id, thread);
        }
        return thread;
    }

    String getClassName(Event event, String fieldName) {
        Field field = event.type().getField(fieldName);
        return getClassName(field, event.getLong(field));
    }

    /** Returns the lock's class in one of the agent's events. For a monitor, the sampler knows only its name. */
    String getLockClass(Event event) {
        String lockClass = getClassName(event, "lockClass");
        return lockClass.isEmpty() && event.hasField("monitorClass")
                ? cache.normalizeClassName(event.getString("monitorClass"))
                : lockClass;
    }

    /** Returns an empty string if the chunk has no class with this id. */
    synchronized String getClassName(Field field, long id) {
        String name = classNames.get(id);
        if (name == null) {
            Struct constant = constants.find(field.type(), id);
            name = constant == null ? "" : cache.normalizeClassName(constant.getString("name"));
            classNames.put(id, name);
        }
        return name;
    }

    Stack getStack(Event event) {
        Field field = event.type().getField("stackTrace");
        return getStack(field.type(), event.getLong(field));
    }

    synchronized Stack getStack(Type stackType, long id) {
        if (stackDecoder == null) {
            stackDecoder = new StackDecoder(this, stackType);
        }
        Stack stack = stackDecoder.find(id);
        return stack == null ? getStackFromPreviousChunk(stackType.name(), id) : stack;
    }

    private Stack getStackFromPreviousChunk(String typeName, long id) {
        if (previousChunk == null || id == 0) {
            return Stack.EMPTY;
        }
        try {
            Type stackType = previousChunk.constants.chunk().metadata().findType(typeName);
            return stackType == null ? Stack.EMPTY : previousChunk.getStack(stackType, id);
        } catch (MalformedChunkException e) {
            previousChunk = null; // The damage is reported when that chunk is decoded.
            return Stack.EMPTY;
        }
    }

    private static ThreadIdentity decodeThread(Struct thread) {
        boolean isVirtual = thread.hasField("virtual") && thread.getBoolean("virtual");
        long osThreadId = isVirtual ? 0 : thread.getLong("osThreadId");
        String name = thread.getString("javaName");
        if (name.isEmpty()) {
            name = isVirtual ? "virtual threads" : thread.getString("osName");
        }
        return new ThreadIdentity(
                osThreadId > 0 ? osThreadId : -thread.getLong("javaThreadId"),
                name.isEmpty() ? "tid " + osThreadId : SymbolCache.truncate(name),
                isVirtual);
    }
}
