package dev.holdup.agent.session;

import java.lang.instrument.Instrumentation;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;

/**
 * JDK functions that have no public API. Packages are opened only to the agent's class loader. An optional function
 * reports failure by its result and does not throw.
 */
final class JdkInternals {
    private static final String JFR_PACKAGE = "jdk.jfr.internal";
    private static final String MANAGEMENT_PACKAGE = "com.sun.management.internal";
    private static final int DEFAULT_STACK_DEPTH = 64;

    private final Instrumentation instrumentation;

    JdkInternals(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    /** Returns JFR's stack depth, after raising it to {@code minDepth} if JFR is not yet initialized. */
    int raiseStackDepth(int minDepth) {
        try {
            Class<?> options = openClass(JFR_PACKAGE + ".Options");
            int depth = (Integer) options.getMethod("getStackDepth").invoke(null);
            if (FlightRecorder.isInitialized() || depth >= minDepth) {
                return depth;
            }
            options.getMethod("setStackDepth", Integer.class).invoke(null, minDepth);
            return minDepth;
        } catch (ReflectiveOperationException | RuntimeException e) {
            return DEFAULT_STACK_DEPTH;
        }
    }

    /** Returns a source of the path of JFR's repository. This initializes JFR, which writes no file yet. */
    Supplier<Path> getRepositoryLocation() {
        FlightRecorder.getFlightRecorder();
        try {
            Class<?> type = openClass(JFR_PACKAGE + ".Repository");
            Object repository = type.getMethod("getRepository").invoke(null);
            Method getPath = type.getMethod("getRepositoryPath");
            return () -> Path.of(invoke(getPath, repository).toString());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JDK's JFR repository cannot be located", e);
        }
    }

    /** Returns a function that sets an event's threshold in nanoseconds in the JVM, bypassing the recordings' settings. */
    LongConsumer getThresholdSetter(EventType eventType) {
        try {
            Class<?> access = openClass(JFR_PACKAGE + ".PrivateAccess");
            Object platformType = access.getMethod("getPlatformEventType", EventType.class)
                    .invoke(access.getMethod("getInstance").invoke(null), eventType);
            Method setThreshold = platformType.getClass().getMethod("setThreshold", long.class);
            return nanos -> invoke(setThreshold, platformType, nanos);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JDK's JFR thresholds cannot be set", e);
        }
    }

    /** Whether the JVM writes a static CDS archive or an AOT configuration at exit. */
    boolean isDumpingStaticArchive() {
        try {
            return (Boolean) openClass("jdk.internal.misc.CDS")
                    .getMethod("isDumpingStaticArchive")
                    .invoke(null);
        } catch (ReflectiveOperationException e) {
            // A JDK without this method does not run the program during a static dump.
            return false;
        }
    }

    /** Makes JFR write its buffers to the current chunk. It does so by itself once a second. */
    boolean flushJfr() {
        try {
            Class<?> repository = openClass(JFR_PACKAGE + ".MetadataRepository");
            repository
                    .getMethod("flush")
                    .invoke(repository.getMethod("getInstance").invoke(null));
            return true;
        } catch (ReflectiveOperationException | RuntimeException e) {
            return false;
        }
    }

    /**
     * Must be called as a chunk begins. Until a thread that wrote to the previous chunk writes again, JDK 17 refers to
     * strings that only that chunk holds, and readers see null.
     */
    boolean resetStringPool() {
        try {
            if (Runtime.version().feature() < 21) {
                Method reset = openClass(JFR_PACKAGE + ".StringPool").getDeclaredMethod("reset");
                reset.setAccessible(true);
                reset.invoke(null);
            }
            return true;
        } catch (ReflectiveOperationException | RuntimeException e) {
            return false;
        }
    }

    /**
     * Lets a package of the agent, none of whose classes is loaded yet, load a native library without the warning of
     * JDK 24 and later. The permission of unnamed modules is shared with the program, so the package gets a module.
     */
    boolean enableNativeAccess(String packageName) {
        try {
            ModuleDescriptor descriptor = ModuleDescriptor.newOpenModule("dev.holdup.sampler")
                    .packages(Set.of(packageName))
                    .build();
            Configuration configuration = ModuleLayer.boot()
                    .configuration()
                    .resolve(new SingleModuleFinder(descriptor), ModuleFinder.of(), Set.of(descriptor.name()));
            Module module = ModuleLayer.boot()
                    .defineModules(configuration, name -> JdkInternals.class.getClassLoader())
                    .findModule(descriptor.name())
                    .orElseThrow();
            instrumentation.redefineModule(
                    module, ModuleLayer.boot().modules(), Map.of(), Map.of(), Set.of(), Map.of());
            Method enable = openClass("java.lang.Module").getDeclaredMethod("implAddEnableNativeAccess");
            enable.setAccessible(true);
            enable.invoke(module);
            return true;
        } catch (ReflectiveOperationException | RuntimeException e) {
            return false;
        }
    }

    /** Runs a {@code jcmd} command and returns its output, which is empty if it cannot run. The public API would start the platform MBean server, which the program configures. */
    String executeDiagnosticCommand(String command) {
        try {
            // Its initializer loads the native library.
            Class.forName(MANAGEMENT_PACKAGE + ".PlatformMBeanProviderImpl");
            Class<?> commands = openClass(MANAGEMENT_PACKAGE + ".DiagnosticCommandImpl");
            Method instance = commands.getDeclaredMethod("getDiagnosticCommandMBean");
            Method execute = commands.getDeclaredMethod("executeDiagnosticCommand", String.class);
            instance.setAccessible(true);
            execute.setAccessible(true);
            return (String) execute.invoke(instance.invoke(null), command);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            return "";
        }
    }

    /** Rethrows an {@link Error} unwrapped, so that callers can retry after an {@link OutOfMemoryError}. */
    private static Object invoke(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalStateException(e);
        }
    }

    private Class<?> openClass(String className) throws ClassNotFoundException {
        Class<?> type = Class.forName(className, false, null);
        Module agent = JdkInternals.class.getModule();
        if (!type.getModule().isOpen(type.getPackageName(), agent)) {
            Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(agent));
            instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        }
        return type;
    }

    /** Finds a module that has no content of its own: the agent's loader already has the classes. */
    private static final class SingleModuleFinder extends ModuleReference implements ModuleFinder {
        SingleModuleFinder(ModuleDescriptor descriptor) {
            super(descriptor, null);
        }

        @Override
        public Optional<ModuleReference> find(String name) {
            return name.equals(descriptor().name()) ? Optional.of(this) : Optional.empty();
        }

        @Override
        public Set<ModuleReference> findAll() {
            return Set.of(this);
        }

        @Override
        public ModuleReader open() {
            throw new UnsupportedOperationException();
        }
    }
}
