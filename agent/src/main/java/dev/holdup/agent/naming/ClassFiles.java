package dev.holdup.agent.naming;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the class files of loaded classes. */
public final class ClassFiles {
    private ClassFiles() {}

    /** The class file as it was compiled, or null for a class that was generated. */
    public static byte @Nullable [] read(String className, @Nullable ClassLoader loader) {
        ClassLoader source = loader == null ? ClassLoader.getPlatformClassLoader() : loader;
        return readAll(() -> source.getResourceAsStream(className.replace('.', '/') + ".class"));
    }

    /** The same for a class at hand, whose module is quicker to ask than its loader. */
    public static byte @Nullable [] read(Class<?> type) {
        return readAll(() -> type.getResourceAsStream('/' + type.getName().replace('.', '/') + ".class"));
    }

    private static byte @Nullable [] readAll(Supplier<@Nullable InputStream> source) {
        try (InputStream in = source.get()) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException | RuntimeException e) {
            // A class loader may be closed, or refuse.
            return null;
        }
    }

    public static boolean isJdk(@Nullable ClassLoader loader) {
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }
}
