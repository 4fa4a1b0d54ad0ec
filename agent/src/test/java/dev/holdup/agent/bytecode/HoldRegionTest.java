package dev.holdup.agent.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.agent.naming.ClassFiles;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

class HoldRegionTest {
    /** Each line that holds the lock calls {@code inside}; each that does not calls {@code outside}. */
    @SuppressWarnings({"unused", "LockNotBeforeTry"})
    private static final class Holders {
        private final Lock lock = new ReentrantLock();
        private final ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();

        void withFinally() {
            outside();
            lock.lock();
            try {
                inside();
            } finally {
                lock.unlock();
            }
            outside();
        }

        void inHandler() {
            lock.lock();
            try {
                throw new IllegalStateException();
            } catch (IllegalStateException e) {
                inside();
            } finally {
                lock.unlock();
            }
            outside();
        }

        void withTry() {
            if (!lock.tryLock()) {
                outside();
                return;
            }
            inside();
            lock.unlock();
        }

        void inLoop(int count) {
            for (int i = 0; i < count; i++) {
                outside();
                readWrite.readLock().lock();
                inside();
                readWrite.readLock().unlock();
            }
        }

        void pastAnotherRelease(Lock other) {
            lock.lock();
            other.unlock();
            inside();
        }

        private static void inside() {}

        private static void outside() {}
    }

    @ParameterizedTest
    @CsvSource({
        "withFinally, Holders.lock",
        "inHandler, Holders.lock",
        "withTry, Holders.lock",
        "inLoop, Holders.readWrite",
        "pastAnotherRelease, Holders.lock"
    })
    void coversExactlyTheLinesThatHoldTheLock(String methodName, String lockName) throws AnalyzerException {
        ClassNode owner = new ClassNode();
        new ClassReader(ClassFiles.read(Holders.class)).accept(owner, 0);
        MethodNode method = owner.methods.stream()
                .filter(candidate -> candidate.name.equals(methodName))
                .findFirst()
                .orElseThrow();

        List<HoldRegion> regions = HoldRegion.findAll(owner, method);

        assertThat(regions).extracting(HoldRegion::lockName).containsExactly(lockName);
        ControlFlowGraph flow = new ControlFlowGraph(method);
        List<String> coveredCalls = IntStream.range(0, flow.size())
                .filter(index -> regions.get(0).lines().get(flow.getLine(index)))
                .mapToObj(index -> flow.getInstruction(index) instanceof MethodInsnNode call ? call.name : "")
                .toList();
        assertThat(coveredCalls).contains("inside").doesNotContain("outside");
    }
}
