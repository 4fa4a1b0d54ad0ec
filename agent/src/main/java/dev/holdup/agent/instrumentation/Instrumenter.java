package dev.holdup.agent.instrumentation;

import dev.holdup.agent.naming.ClassFiles;
import dev.holdup.agent.naming.Site;
import dev.holdup.agent.naming.SiteRegistry;
import dev.holdup.probe.event.NoticeEvent;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Adds the hooks to the classes that are loaded and to those loaded later, and removes them again. */
public final class Instrumenter {
    /** Each retransformation discards compiled code, so their number is bounded. */
    private static final int MAX_CONTENDED_METHODS = 256;

    private final Instrumentation instrumentation;
    private final SiteRegistry sites;
    private final Transformer transformer = new Transformer();
    private final Set<String> instrumentedClasses = ConcurrentHashMap.newKeySet();

    /** For each class, by internal name, the methods in which a monitor was contended, as a {@link Site} names them. */
    private final Map<String, Set<String>> contendedMethods = new ConcurrentHashMap<>();

    private final AtomicInteger failureCount = new AtomicInteger();
    private volatile @Nullable String lastFailure;
    private int reportedFailureCount;
    private int contendedMethodCount;

    private Instrumenter(Instrumentation instrumentation, SiteRegistry sites) {
        this.instrumentation = instrumentation;
        this.sites = sites;
    }

    /** Adds the hooks, which do nothing until the bridge has a handler. The package {@code java.lang} must be open. */
    public static Instrumenter install(Instrumentation instrumentation, SiteRegistry sites)
            throws ReflectiveOperationException, IOException {
        BridgeInstaller.install();
        Instrumenter instrumenter = new Instrumenter(instrumentation, sites);
        instrumenter.instrumentLoadedClasses();
        return instrumenter;
    }

    private void instrumentLoadedClasses() {
        // A class that is loaded while the transformer runs is not shown to it, and the one that it is working on is
        // not available. So it first runs on code that takes it down every path.
        for (Class<?> type : List.of(AbstractQueuedSynchronizer.class, ConcurrentHashMap.class)) {
            needsHooks(type);
        }
        instrumentation.addTransformer(transformer, true);
        retransformIf(this::needsHooks);
    }

    /**
     * Retransforming discards a class's compiled code even if nothing changes, so its file is tried first. That also
     * registers the sites of a class that has only monitors, which is not worth a retransformation.
     */
    private boolean needsHooks(Class<?> type) {
        String name = Type.getInternalName(type);
        InstrumentationScope scope = InstrumentationScope.of(name, type.getClassLoader());
        byte[] bytes = scope == InstrumentationScope.NONE ? null : ClassFiles.read(type);
        return bytes != null && instrument(name, scope, bytes, false) != null;
    }

    /**
     * Notes that the method of {@code frame} enters a contended monitor. One thread at a time calls it.
     *
     * @return whether that is new, in which case {@link #addMonitorHooks} should follow
     */
    public boolean markContended(StackTraceElement frame) {
        boolean isNew = contendedMethodCount < MAX_CONTENDED_METHODS
                && contendedMethods
                        .computeIfAbsent(frame.getClassName().replace('.', '/'), name -> ConcurrentHashMap.newKeySet())
                        .add(frame.getClassName() + '.' + frame.getMethodName());
        contendedMethodCount += isNew ? 1 : 0;
        return isNew;
    }

    public void addMonitorHooks(String className) {
        retransformIf(type -> type.getName().equals(className)
                && InstrumentationScope.of(Type.getInternalName(type), type.getClassLoader())
                        != InstrumentationScope.NONE);
    }

    private void retransformIf(Predicate<Class<?>> predicate) {
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (instrumentation.isModifiableClass(type) && predicate.test(type)) {
                types.add(type);
            }
        }
        retransform(types);
    }

    /** All at once, which stops the program only once. If the JVM refuses one class it refuses all: then by halves. */
    private void retransform(List<Class<?>> types) {
        try {
            instrumentation.retransformClasses(types.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
            if (types.size() == 1) {
                addFailure(types.get(0).getName(), e);
            } else {
                retransform(types.subList(0, types.size() / 2));
                retransform(types.subList(types.size() / 2, types.size()));
            }
        }
    }

    private byte @Nullable [] instrument(String name, InstrumentationScope scope, byte[] bytes, boolean alignLines) {
        try {
            ClassInstrumenter instrumenter = new ClassInstrumenter(bytes, scope, alignLines);
            byte[] result = instrumenter.instrument(contendedMethods.getOrDefault(name, Set.of()));
            for (Site site : instrumenter.getSites()) {
                sites.add(site);
            }
            return result;
        } catch (AnalyzerException | RuntimeException | LinkageError e) {
            addFailure(name.replace('/', '.'), e);
            return null;
        }
    }

    private void addFailure(String className, Throwable cause) {
        lastFailure = className + " (" + cause + ')';
        failureCount.incrementAndGet();
    }

    /** Commits a notice if more classes have failed since the previous call. */
    public void reportFailures() {
        int count = failureCount.get();
        if (count > reportedFailureCount) {
            reportedFailureCount = count;
            NoticeEvent.emit(
                    "classes-not-rewritten",
                    count + (count == 1 ? " class was" : " classes were") + " not instrumented, such as " + lastFailure
                            + ". Spins and CAS retries in such a class are not recorded.");
        }
    }

    /** Leaves the classes that are loaded from now on unchanged. */
    public void stop() {
        instrumentation.removeTransformer(transformer);
    }

    /** Gives every class its own code back. Call it after {@link #stop}. */
    public void restoreClasses() {
        retransformIf(type -> instrumentedClasses.contains(Type.getInternalName(type)));
        instrumentedClasses.clear();
    }

    private final class Transformer implements ClassFileTransformer {
        @Override
        public byte @Nullable [] transform(
                @Nullable ClassLoader loader,
                @Nullable String name,
                @Nullable Class<?> redefined,
                @Nullable ProtectionDomain domain,
                byte[] bytes) {
            InstrumentationScope scope =
                    name == null ? InstrumentationScope.NONE : InstrumentationScope.of(name, loader);
            if (name == null || scope == InstrumentationScope.NONE) {
                return null;
            }
            byte[] result = instrument(name, scope, bytes, true);
            if (result != null) {
                instrumentedClasses.add(name);
            }
            return result;
        }
    }
}
