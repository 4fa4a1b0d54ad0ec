package dev.holdup.programs;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;

/** Runs a program in a class loader that, like a plug-in system's, shares only {@code java.*} with the rest. */
public final class IsolatedLauncher {
    private IsolatedLauncher() {}

    public static void main(String[] args) throws Exception {
        URL[] classes = {
            IsolatedLauncher.class.getProtectionDomain().getCodeSource().getLocation()
        };
        ClassLoader loader = new URLClassLoader(classes, null) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Class<?> loaded = name.startsWith("java.") ? super.loadClass(name, false) : findLoadedClass(name);
                return loaded == null ? findClass(name) : loaded;
            }
        };
        Object rest = Arrays.copyOfRange(args, 1, args.length);
        loader.loadClass(args[0]).getMethod("main", String[].class).invoke(null, rest);
    }
}
