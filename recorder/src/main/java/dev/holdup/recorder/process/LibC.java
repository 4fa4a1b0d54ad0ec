package dev.holdup.recorder.process;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;

/**
 * Calls functions of the C library that return an {@code int} and take only integers and pointers.
 *
 * <p>On every 64-bit POSIX platform such arguments travel in registers, which a function with fewer parameters ignores.
 * One method handle therefore serves all functions; linking one for each signature would add to every start-up.
 */
@SuppressWarnings("restricted")
final class LibC {
    /** At least the size of {@code sigset_t}, {@code struct sigaction} and the opaque types of {@code posix_spawn}. */
    private static final int STRUCT_BYTES = 512;

    private static final int MAX_ARGUMENTS = 6;
    private static final MethodHandle DOWNCALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private LibC() {}

    static int call(String function, long... arguments) {
        MemorySegment address = Linker.nativeLinker().defaultLookup().findOrThrow(function);
        long[] all = Arrays.copyOf(arguments, MAX_ARGUMENTS);
        try {
            return (int) DOWNCALL.invokeExact(address, all[0], all[1], all[2], all[3], all[4], all[5]);
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot call " + function, e);
        }
    }

    /** Calls a function that fails only on invalid arguments or without memory. */
    static void callChecked(String function, long... arguments) {
        int result = call(function, arguments);
        if (result != 0) {
            throw new IllegalStateException(function + Arrays.toString(arguments) + " returned " + result);
        }
    }

    /** Returns the address of a zeroed struct that begins with {@code firstField}. */
    static long allocateStruct(Arena arena, long firstField) {
        MemorySegment struct = arena.allocate(STRUCT_BYTES, Long.BYTES);
        struct.set(JAVA_LONG, 0, firstField);
        return struct.address();
    }

    static long allocateString(Arena arena, String text) {
        byte[] bytes = NativeStrings.encode(text);
        return arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(bytes, bytes.length + 1))
                .address();
    }

    /** Returns the address of a null-terminated array, such as {@code argv}. */
    static long allocateStringArray(Arena arena, List<String> texts) {
        MemorySegment array = arena.allocate(ADDRESS, texts.size() + 1L);
        for (int i = 0; i < texts.size(); i++) {
            array.setAtIndex(JAVA_LONG, i, allocateString(arena, texts.get(i)));
        }
        return array.address();
    }
}
