package dev.holdup.analyzer.reader.text;

import static dev.holdup.analyzer.reader.text.TextProfiles.countByLock;
import static dev.holdup.analyzer.reader.text.TextProfiles.countByStack;
import static dev.holdup.analyzer.reader.text.TextProfiles.getWarningText;
import static dev.holdup.analyzer.reader.text.TextProfiles.load;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.ReadOptions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollapsedParserTest {
    static final String STACKS = "main;insert;s_lock 3\nmain;read 4\nmain;insert;s_lock 2\n";

    @Test
    void sumsFractionalAndRepeatedCounts() {
        assertThat(countByStack(load("# made by x\na;b 1.5\na;b 0,25\na;b\t1e2\nc 1\n")))
                .containsExactly(entry("b < a", 101.75), entry("c", 1.0));
    }

    @Test
    void readsTheSecondOfTwoCountsAndWarns() {
        Profile profile = load("a;b 1 2\na;c 3 4\n");
        assertThat(countByStack(profile)).containsExactly(entry("b < a", 2.0), entry("c < a", 4.0));
        assertThat(getWarningText(profile, "two-counts")).isNotEmpty();
        assertThat(countByStack(load("a;worker 1 2\na;c 4\n"))).containsKey("worker 1 < a");
    }

    @Test
    void parsesAsyncProfilerThreadsAndJavaNames() {
        SampleAggregate row =
                load("[pool 1 tid=9];a/B$$Lambda$7/0x01f.run_[j];a/B.f_[i];ObjectMonitor::TrySpin(Thread*) 2\n")
                        .samples()
                        .get(0);
        assertThat(row.thread()).isEqualTo("pool 1 9");
        assertThat(row.activity()).isEqualTo(SampleAggregate.Activity.SPINNING);
        assertThat(row.stack().frames())
                .extracting("method")
                .containsExactly("ObjectMonitor::TrySpin", "a.B.f", "a.B$$Lambda.run");
    }

    @Test
    void skipsProseThatEndsInANumber() {
        Profile profile = load("Written in 2024\nVM Thread 3\nVM Thread;gc 1\nsee; for example 5\na;b 1\nTotal: 9\n");
        assertThat(countByStack(profile)).containsOnlyKeys("VM Thread", "gc < VM Thread", "b < a");
        assertThat(getWarningText(profile, "lines-skipped")).contains("3 lines", "line 1 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hello world 5\n", "ops/s 1200\n", "int a; int b = 5\n", "{\"a\": 1}\n", "\n\n"})
    void doesNotDetectOtherText(String text) {
        assertThat(TextProfiles.loadIfKnown(text.getBytes(UTF_8), ReadOptions.DEFAULT))
                .isEmpty();
    }

    @Test
    void rejectsACountWithAnAmbiguousComma() {
        assertThatThrownBy(() -> load("a;b 1\na;c 1,234\n")).hasMessageContainingAll(".txt, line 2", "1,234");
    }

    @Test
    void enforcesDepthAndLineLengthLimits() {
        assertThat(countByStack(load("f;".repeat(DistinctStacks.MAX_DEPTH - 1) + "g 1\n")))
                .hasSize(1);
        assertThatThrownBy(() -> load("a;b 1\n" + "f;".repeat(DistinctStacks.MAX_DEPTH) + "g 1\n"))
                .hasMessageContainingAll("line 2", "100,000 frames");
        assertThatThrownBy(() -> load("a;b 1\n" + "f".repeat(LineReader.MAX_LINE_BYTES) + " 1\n"))
                .hasMessageContainingAll("line 2", "16 MiB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <std::sys::sync::mutex::futex::Mutex>::lock_contended                                  | Rust lock    | SPINNING
            std::sys::sync::mutex::futex::Mutex::lock_contended::h0123456789abcdef                 | Rust lock    | SPINNING
            std::sync::poison::rwlock::RwLock<T>::read;<std::sys::sync::rwlock::futex::RwLock>::read_contended;syscall;futex_wait_[k] | Rust lock | PARKED
            sync.(*Mutex).Lock;internal/sync.(*Mutex).lockSlow;runtime.procyield.abi0              | sync.Mutex   | SPINNING
            sync.(*Mutex).lockSlow;sync.runtime_SemacquireMutex;runtime.semacquire1                | sync.Mutex   | PARKED
            sync.(*RWMutex).Lock;internal/sync.(*Mutex).lockSlow                                   | sync.RWMutex | SPINNING
            sync.(*RWMutex).RLock;sync.runtime_SemacquireRWMutexR;runtime.semacquire1              | sync.RWMutex | PARKED
            """)
    void classifiesRustAndGoLocks(String lockFrames, String type, SampleAggregate.Activity activity) {
        SampleAggregate row = load("main;app::update::h0123456789abcdef;" + lockFrames + " 1\n")
                .samples()
                .getFirst();
        assertThat(row.lock()).isEqualTo(new Lock("app::update", type, Lock.Kind.LOCK));
        assertThat(row.activity()).isEqualTo(activity);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<std::sys::sync::mutex::futex::Mutex>::unlock",
                "<std::sys::sync::condvar::futex::Condvar>::wait;syscall;futex_wait_[k]",
                "sync.(*RWMutex).Lock",
                "sync.(*WaitGroup).Wait;sync.runtime_SemacquireWaitGroup;runtime.semacquire1"
            })
    void rustAndGoFastPathsAndConditionsAreNotLockWaits(String frames) {
        assertThat(countByLock(load("main;update;" + frames + " 1\n"))).isEmpty();
    }

    @Test
    void parsesJavaLineNumbers() {
        Profile profile = load("a/B$$Lambda.0x0000000011040210.run_[j];a/B.f:11_[0];ObjectMonitor::enter 2\n");
        assertThat(profile.samples().getFirst().stack().callSite()).isEqualTo(new Frame("a.B.f", 11, Frame.Kind.JAVA));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "entry_SYSCALL_64_after_hwframe;do_syscall_64;__x64_sys_futex",
                "el0t_64_sync;el0t_64_sync_handler;el0_svc;invoke_syscall;__arm64_sys_futex",
                "-;__x64_sys_futex"
            })
    void infersUnmarkedKernelFrames(String entryFrames) {
        Profile profile = load("app;take;syscall;" + entryFrames + ";futex_wait;futex_q_lock 5\n");
        assertThat(countByLock(profile)).containsExactly(entry("take", 5.0));
        assertThat(profile.samples().getFirst().stack().frames())
                .filteredOn(frame -> frame.kind() != Frame.Kind.KERNEL)
                .extracting(Frame::method)
                .containsExactly("syscall", "take", "app");
    }

    @Test
    void futexWithoutUserFramesIsNotALockWait() {
        assertThat(countByLock(load("app;do_syscall_64;do_futex;futex_wait 5\n")))
                .isEmpty();
    }

    @Test
    void readsStacksThatAreAllDescheduledAsOffCpuMicroseconds() {
        String offCpu = """
                db;append;pthread_mutex_lock;__lll_lock_wait;-;futex_wait;schedule;finish_task_switch 7000
                db;take;pthread_cond_wait;-;futex_wait;schedule;finish_task_switch 20000
                db;append;-;[Missed Kernel Stack] 1
                """;
        Profile profile = load(offCpu);
        assertThat(profile.waits())
                .extracting(row -> row.lock().name(), row -> row.measures().get(Measure.WAIT_NANOS))
                .containsExactly(tuple("append", 7e6));
        assertThat(profile.warnings()).extracting(Warning::code).containsExactly("unit-inferred");
        assertThat(load(offCpu + "db;compute 1\n").waits()).isEmpty();
    }

    @Test
    void readsStacksThatAllEndInAClassAsLockWaits() {
        String locks = """
                a/Cart.buy;a/Stock.reserve;java.lang.Object_[i] 9
                a/Audit.write;java/util/concurrent/locks/ReentrantLock.lock;jdk/internal/misc/Unsafe.park;java.util.concurrent.locks.ReentrantLock$NonfairSync_[i] 1
                """;
        Profile profile = load(locks);
        assertThat(profile.samples())
                .extracting(SampleAggregate::lock, SampleAggregate::count)
                .containsExactly(
                        tuple(new Lock("a.Stock.reserve", "monitor", Lock.Kind.MONITOR), 9.0),
                        tuple(new Lock("a.Audit.write", "ReentrantLock", Lock.Kind.LOCK), 1.0));
        assertThat(profile.warnings()).extracting(Warning::code).containsExactly("unit-inferred");
        for (String leaf : List.of("byte[]_[i]", "java.lang.String_[i]", "a/B.f_[i]", "SpinPause")) {
            assertThat(countByLock(load(locks + "a/Cart.buy;" + leaf + " 1\n"))).doesNotContainKey("a.Stock.reserve");
        }
    }

    @Test
    void keepsStacksWithEqualHashesApart() {
        assertThat("Aa").hasSameHashCodeAs("BB");
        assertThat(countByStack(load("f;Aa 1\nf;BB 2\nf;Aa 4\nf;BB 8\n")))
                .containsExactly(entry("Aa < f", 5.0), entry("BB < f", 10.0));
    }
}
