package dev.holdup.analyzer.reader.jfr;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.jfr.StackCache.MethodName;
import dev.holdup.jfr.Field;
import dev.holdup.jfr.Struct;
import dev.holdup.jfr.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decodes the stack traces of one chunk. It is not thread-safe. */
final class StackDecoder {
    private final SymbolResolver symbols;
    private final Type stackType;
    private final Field framesField;
    private final Field methodField;
    private final Field lineField;
    private final Field frameTypeField;
    private final LongObjectHashMap<MethodName> methodNames;
    private final @Nullable StackCache cache;
    private final LongObjectHashMap<Stack> stacks;
    private final LongObjectHashMap<MethodSymbol> methods = new LongObjectHashMap<>();
    private final List<Frame> frames = new ArrayList<>();

    StackDecoder(SymbolResolver symbols, Type stackType) {
        this.symbols = symbols;
        this.stackType = stackType;
        framesField = stackType.getField("frames");
        methodField = framesField.type().getField("method");
        lineField = framesField.type().getField("lineNumber");
        frameTypeField = framesField.type().getField("type");
        methodNames = decodeMethodNames(symbols, methodField.type());
        cache = symbols.cache().findStackCache(methodNames, symbols.isAsyncProfiler());
        stacks = cache == null ? new LongObjectHashMap<>() : cache.findAll(symbols.constants(), stackType);
    }

    /** Returns null if the chunk has no stack with this id. */
    @Nullable
    Stack find(long id) {
        Stack stack = stacks.get(id);
        if (stack == null) {
            stack = decodeStack(id);
            if (stack == null) {
                return null;
            }
            stacks.put(id, stack);
            if (cache != null) {
                cache.add(Objects.requireNonNull(symbols.constants().findBytes(stackType, id)), stack);
            }
        }
        return stack;
    }

    private @Nullable Stack decodeStack(long id) {
        Struct stackTrace = symbols.constants().find(stackType, id);
        if (stackTrace == null) {
            return null;
        }
        frames.clear();
        stackTrace.forEachElement(framesField, this::addFrame);
        return symbols.cache().internStack(frames);
    }

    private void addFrame(Struct frame) {
        long methodId = frame.getLong(methodField);
        MethodSymbol method = methods.get(methodId);
        if (method == null) {
            MethodName name = methodNames.getOrDefault(methodId, new MethodName("", ""));
            String frameType = symbols.getName(frameTypeField, frame.getLong(frameTypeField));
            method = symbols.cache()
                    .getMethod(
                            new MethodSymbol.Key(name.className(), name.name(), frameType, symbols.isAsyncProfiler()));
            methods.put(methodId, method);
        }
        frames.add(method.getFrame((int) frame.getLong(lineField)));
    }

    private static LongObjectHashMap<MethodName> decodeMethodNames(SymbolResolver symbols, Type methodType) {
        Field classField = methodType.getField("type");
        Field nameField = methodType.getField("name");
        long[] ids = symbols.constants().getIds(methodType);
        LongObjectHashMap<MethodName> names = new LongObjectHashMap<>(ids.length);
        for (long id : ids) {
            Struct method = Objects.requireNonNull(symbols.constants().find(methodType, id));
            names.put(
                    id,
                    new MethodName(
                            symbols.getClassName(classField, method.getLong(classField)),
                            SymbolCache.truncate(method.getString(nameField))));
        }
        return names;
    }
}
