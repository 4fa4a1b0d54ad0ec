package dev.holdup.agent.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.agent.naming.ClassFiles;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

class ClassInstrumenterTest {
    private static final Set<String> CONTENDED_METHODS =
            Set.of(Loops.class.getName() + ".striped", Loops.class.getName() + ".classWide");

    @SuppressWarnings({"unused", "ThreadPriorityCheck", "UnnecessaryStringBuilder"}) // The bytecode under test.
    static final class Loops {
        private final AtomicBoolean flag = new AtomicBoolean();
        private final AtomicLong count = new AtomicLong();
        private final Object[] stripes = {new Object()};
        private volatile boolean ready;

        void testAndTestAndSet() {
            while (true) {
                while (flag.get()) {
                    Thread.onSpinWait();
                }
                if (flag.compareAndSet(false, true)) {
                    return;
                }
            }
        }

        void backOffInAMethod() {
            while (!ready) {
                pause();
            }
        }

        long claimsThenParks() {
            long slot = count.incrementAndGet();
            while (!ready) {
                LockSupport.parkNanos(1);
            }
            return slot;
        }

        void parksUntilReady() {
            count.incrementAndGet();
            while (!ready) {
                LockSupport.parkNanos(1);
            }
        }

        void countedUpdates() {
            for (int done = 0; done < 10; ) {
                long seen = count.get();
                if (count.compareAndSet(seen, seen + 1)) {
                    done++;
                }
            }
        }

        void flagTriedOnEachTurn() {
            for (int i = 0; i < 10; i++) {
                if (flag.compareAndSet(false, true)) {
                    ready = true;
                }
            }
        }

        void timedDelay(long end) {
            while (System.nanoTime() < end) {
                Thread.onSpinWait();
            }
        }

        void worksThenPauses() {
            while (!ready) {
                countedUpdates();
                Thread.onSpinWait();
            }
        }

        void countsThenYields() {
            while (!ready) {
                count.incrementAndGet();
                Thread.yield();
            }
        }

        void updatesWhenDue(long now) {
            while (!ready) {
                long last = count.get();
                if (now > last && count.compareAndSet(last, now)) {
                    classWide();
                }
                countedUpdates();
            }
        }

        long take() {
            while (!ready) {
                Thread.yield();
            }
            return 1;
        }

        long takesAndComputes() {
            long sum = 0;
            while (!ready) {
                sum = take() + sum;
            }
            return sum;
        }

        long computesThenYields(long value) {
            while (!ready) {
                value = takesAndComputes();
                Thread.yield();
            }
            return value;
        }

        void pollsThenYields() {
            long seen;
            do {
                Thread.yield();
                seen = takesAndComputes();
            } while (seen == 0 && !ready);
        }

        Object striped() {
            Object stripe = stripes[0];
            synchronized (stripe) {
                while (!flag.compareAndSet(false, true)) {
                    ready = false;
                }
                return new StringBuilder(ready ? "a" : "b");
            }
        }

        static synchronized void classWide() {}

        private static void pause() {
            for (int i = 0; i < 8; i++) {
                Thread.onSpinWait();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "testAndTestAndSet   | spin Loops.flag",
                "backOffInAMethod    | spin Loops.ready, watch Loops.ready",
                "claimsThenParks     | poll Loops.ready",
                "parksUntilReady     | ''",
                "countedUpdates      | retry Loops.count",
                "striped             | monitor Loops.stripes, retry Loops.flag",
                "classWide           | monitor Loops.class",
                "pollsThenYields     | spin Loops.ready, watch Loops.ready",
                "updatesWhenDue      | ''",
                "takesAndComputes    | ''",
                "computesThenYields  | ''",
                "flagTriedOnEachTurn | ''",
                "timedDelay          | ''",
                "worksThenPauses     | ''",
                "countsThenYields    | ''"
            })
    void distinguishesWaitLoopsFromWorkLoopsAndNamesTheField(String method, String expected) throws Exception {
        ClassInstrumenter instrumenter =
                new ClassInstrumenter(ClassFiles.read(Loops.class), InstrumentationScope.ALL, true);
        instrumenter.instrument(CONTENDED_METHODS);

        assertThat(instrumenter.getSites().stream()
                        .filter(site -> site.method().endsWith('.' + method))
                        .map(site -> site.role() + ' ' + site.name())
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {Opcodes.V1_2, Opcodes.V1_5, Opcodes.V1_6, Opcodes.V17})
    void producesVerifiableClassFilesOfEveryVersion(int version) throws Exception {
        ClassNode node = new ClassNode();
        new ClassReader(ClassFiles.read(Loops.class))
                .accept(node, version < Opcodes.V1_7 ? ClassReader.SKIP_FRAMES : 0);
        node.version = version;

        byte[] instrumented =
                new ClassInstrumenter(toBytes(node), InstrumentationScope.ALL, true).instrument(CONTENDED_METHODS);

        assertThat(load(instrumented).getDeclaredMethods()).hasSameSizeAs(Loops.class.getDeclaredMethods());
    }

    @Test
    void skipsAMethodThatHooksWouldMakeTooLargeToCompile() throws Exception {
        ClassNode node = new ClassNode();
        new ClassReader(ClassFiles.read(Loops.class)).accept(node, 0);
        MethodNode large = node.methods.stream()
                .filter(method -> method.name.equals("classWide"))
                .findFirst()
                .orElseThrow();
        for (int i = 1; i < ClassFileScan.HUGE_METHOD_BYTES; i++) {
            large.instructions.insert(new InsnNode(Opcodes.NOP));
        }

        byte[] instrumented =
                new ClassInstrumenter(toBytes(node), InstrumentationScope.ALL, true).instrument(CONTENDED_METHODS);

        assertThat(new ClassFileScan(new ClassReader(instrumented)).hugeMethods.cardinality())
                .isZero();
    }

    @Test
    void hooksOnlyTheMonitorsThatWereContended() throws Exception {
        byte[] instrumented = new ClassInstrumenter(ClassFiles.read(Loops.class), InstrumentationScope.MONITORS, false)
                .instrument(Set.of(Loops.class.getName() + ".striped"));
        ClassNode node = new ClassNode();
        new ClassReader(instrumented).accept(node, 0);

        assertThat(node.methods)
                .filteredOn(method -> Stream.of(method.instructions.toArray())
                        .anyMatch(insn -> insn instanceof MethodInsnNode call && call.name.equals("onMonitorExit")))
                .extracting(method -> method.name)
                .containsExactly("striped");
        assertThat(new ClassInstrumenter(ClassFiles.read(Loops.class), InstrumentationScope.MONITORS, false)
                        .instrument(Set.of()))
                .isNull();
    }

    private static byte[] toBytes(ClassNode node) {
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    /** Initialising a class verifies it. */
    private static Class<?> load(byte[] bytes) throws ClassNotFoundException {
        ClassLoader loader = new ClassLoader(ClassInstrumenterTest.class.getClassLoader()) {
            {
                defineClass(Loops.class.getName(), bytes, 0, bytes.length);
            }
        };
        return Class.forName(Loops.class.getName(), true, loader);
    }
}
