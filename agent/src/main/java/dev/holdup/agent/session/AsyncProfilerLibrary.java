package dev.holdup.agent.session;

import dev.holdup.agent.launch.AgentlessRecording;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import one.profiler.AsyncProfiler;
import org.jspecify.annotations.Nullable;

/** The bundled copy of async-profiler. A JVM loads it once and cannot unload it. */
final class AsyncProfilerLibrary implements StackSampler.Profiler {
    private static final String LIBRARY_NAME = "libasyncProfiler";
    private static final String BUNDLED_LIBRARY_NAME = LIBRARY_NAME + "-holdup";
    private static final String DATADOG_FORK_NAME = "libjavaProfiler";

    private static @Nullable AsyncProfilerLibrary instance;

    private final AsyncProfiler profiler;

    private AsyncProfilerLibrary(AsyncProfiler profiler) {
        this.profiler = profiler;
    }

    /** Loads the library through a file in {@code privateDirectory}. Throws with the cause if it must not run here. */
    static synchronized AsyncProfilerLibrary load(Path privateDirectory, JdkInternals internals) throws IOException {
        if (findOtherCopy()) {
            throw new IOException("another copy of it is loaded in that JVM");
        }
        List<String> jvmArguments = ManagementFactory.getRuntimeMXBean().getInputArguments();
        if (jvmArguments.contains("-Xcheck:jni") || jvmArguments.contains("-XX:+CheckJNICalls")) {
            throw new IOException("-Xcheck:jni would report its JNI calls on the program's standard output");
        }
        if (instance == null) {
            if (Runtime.version().feature() >= 24) {
                // The shade plugin relocates this string. A class literal would load the class too early.
                String className = "one.profiler.AsyncProfiler";
                internals.enableNativeAccess(className.substring(0, className.lastIndexOf('.')));
            }
            Path library = privateDirectory.resolve(BUNDLED_LIBRARY_NAME + ".so");
            String platform = AgentlessRecording.getPlatformName();
            String resource = "/dev/holdup/agent/native/" + platform + ".so";
            try (InputStream bundled = AsyncProfilerLibrary.class.getResourceAsStream(resource)) {
                if (bundled == null) {
                    throw new IOException("it has no library for " + platform);
                }
                Files.copy(bundled, library);
                instance = new AsyncProfilerLibrary(AsyncProfiler.getInstance(library.toString()));
            } finally {
                Files.deleteIfExists(library);
            }
        }
        return instance;
    }

    private static boolean findOtherCopy() throws IOException {
        Path maps = Path.of("/proc/self/maps");
        if (!Files.exists(maps)) {
            return false;
        }
        String mappings = Files.readString(maps, StandardCharsets.ISO_8859_1).replace(BUNDLED_LIBRARY_NAME, "");
        return mappings.contains(LIBRARY_NAME) || mappings.contains(DATADOG_FORK_NAME);
    }

    @Override
    public boolean isOtherCopyLoaded() throws IOException {
        return findOtherCopy();
    }

    @Override
    public String getVersion() {
        return profiler.getVersion();
    }

    @Override
    public void execute(String command) throws IOException {
        profiler.execute("loglevel=none," + command);
    }
}
