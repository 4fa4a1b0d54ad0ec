package dev.holdup.agent.session;

import java.io.File;
import java.io.IOException;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the name of the class that started the JVM. The program's arguments may be secret, and are never returned. */
final class MainClass {
    private static final Pattern CLASS_NAME = Pattern.compile("[\\p{L}\\d_$.]+");

    private MainClass() {}

    /** Returns null if {@code command}, which is the property {@code sun.java.command}, does not show it. */
    static @Nullable String find(String command, String classPath) {
        // With -jar the class path is that file, whose name may contain spaces.
        if (!classPath.isEmpty() && (command + ' ').startsWith(classPath + ' ') && new File(classPath).isFile()) {
            return readManifest(classPath);
        }
        String first = command.split(" ", 2)[0];
        String name = first.substring(first.indexOf('/') + 1);
        return CLASS_NAME.matcher(name).matches() ? name : null;
    }

    /** Spring Boot's launcher is the {@code Main-Class}, and calls the {@code Start-Class}. */
    private static @Nullable String readManifest(String path) {
        try (JarFile jar = new JarFile(path, false)) {
            Manifest manifest = jar.getManifest();
            Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
            String started = attributes.getValue("Start-Class");
            return started != null ? started : attributes.getValue(Attributes.Name.MAIN_CLASS);
        } catch (IOException e) {
            return null;
        }
    }
}
