package dev.holdup.analyzer.reader.text;

import static dev.holdup.analyzer.reader.text.TextProfiles.countByLock;
import static dev.holdup.analyzer.reader.text.TextProfiles.countByStack;
import static dev.holdup.analyzer.reader.text.TextProfiles.getWarningText;
import static dev.holdup.analyzer.reader.text.TextProfiles.load;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.Filter.TimeBound;
import dev.holdup.analyzer.options.ReadOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PerfScriptParserTest {
    private static final String FRAMES =
            "\t          46a238 s_lock+0x48 (/bin/db)\n\t          1eb690 insert (/bin/db)\n\n";

    static final String SAMPLES = "db 7  10.000000:    1000 cpu-clock: \n" + FRAMES
            + "db 8  11.000000:    1000 cpu-clock: \n" + FRAMES
            + "db 7  13.000000:    1000 cpu-clock: \n"
            + "\tffffffff823e8ff3 vfs_read+0x63 ([kernel.kallsyms])\n"
            + "\t          1e6376 [unknown] (/bin/db)\n"
            + "\t          152b05 main+0x215 (/bin/db)\n";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            db 7 10.000000: 1000 cpu-clock:                         | db 7
            db 5/7 [003] 10.000000123: cycles:ppp:                  | db 7
            db 7 [003] 10,000000: 1 cpu_core/cycles/P:              | db 7
            db 7 K 10.000000: cycles:                               | db 7
            dd 7 cpu-clock:                                         | dd 7
            dd 7 250 cycles:u:                                      | dd 7
            dd 7                                                    | dd 7
            C2 Thread 1   7 [000] U 10.000000: cycles:              | C2 Thread 1 7
            kworker/0:1 -1/-1 [000] 10.000000: cycles:              | kworker/0:1 -1
            db 7 [001] 10.000000: sched:sched_switch: prev_comm=db  | db 7
            db 7 10.000000:                                         | db 7
            ''                                                      | all threads
            """)
    void parsesEachHeaderLayout(String header, String thread) {
        Profile profile = load((header + "\n" + FRAMES).repeat(2));
        assertThat(countByStack(profile)).containsExactly(entry("s_lock < insert", 2.0));
        assertThat(profile.samples()).extracting(SampleAggregate::thread).containsExactly(thread);
        assertThat(getWarningText(profile, "lines-skipped")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s_lock.part.0+0x4 (/bin/db (deleted))                   | s_lock                       | NATIVE
            pthread_mutex_lock@@GLIBC_2.2.5+0x1 (libc.so.6)         | pthread_mutex_lock           | NATIVE
            a::(anonymous namespace)::f(int (*)(int)) const (/x)    | a::(anonymous namespace)::f  | NATIVE
            a::operator() (inlined)                                 | a::operator()                | NATIVE
            sync.(*Mutex).Lock+0x1 (/bin/go)                        | sync.(*Mutex).Lock           | NATIVE
            xfs_log (/lib/modules/6.1/xfs.ko.xz)                    | xfs_log                      | KERNEL
            [unknown] (/lib/libc.so.6)                              | [libc.so.6]                  | UNRESOLVED
            Lcom/acme/Log;::add (/tmp/perf-1.map)                   | com.acme.Log.add             | JAVA
            La/B;::f->La/Log;::add+0x4 (/tmp/perf-1.map)            | a.Log.add                    | JAVA
            void com.acme.Log.add(int, long) (/tmp/perf-1.map)      | com.acme.Log.add             | JAVA
            Interpreter (/tmp/perf-1.map)                           | Interpreter                  | NATIVE
            """)
    void normalizesSymbols(String symbol, String method, Frame.Kind kind) {
        Profile profile = load("db 7 1.000000: cycles:\n\t4005b1 " + symbol + "\n");
        assertThat(profile.samples().get(0).stack().frames()).startsWith(new Frame(method, 0, kind));
    }

    @Test
    void treatsOnlyClockPeriodsAsNanoseconds() {
        assertThat(load(SAMPLES).samples()).allMatch(row -> row.nanos() == 1000);
        assertThat(load(SAMPLES).statistics().durationNanos()).isEqualTo(3_000_000_000L);
        assertThat(load(SAMPLES.replace("cpu-clock", "cycles")).samples()).allMatch(row -> Double.isNaN(row.nanos()));
    }

    @Test
    void warnsOfSkippedLostAndUnresolvedSamples() {
        Profile profile = load(SAMPLES + "\ndb 7 14.000000: page-faults:\n" + FRAMES
                + "db 7 14.000001: PERF_RECORD_LOST lost 12\nWarning: look out\n");
        assertThat(countByStack(profile)).isEqualTo(countByStack(load(SAMPLES)));
        assertThat(getWarningText(profile, "other-events")).contains("only those of cpu-clock", "1 of page-faults");
        assertThat(getWarningText(profile, "data-loss")).contains("12 samples");
        assertThat(getWarningText(profile, "lines-skipped")).contains("line 19 ");
        assertThat(getWarningText(profile, "missing-symbols")).contains("1 of 3 samples", "[db]", "dbgsym");
        assertThat(getWarningText(profile, "on-cpu-only")).contains("asleep");
    }

    @Test
    void startsANewSampleAtACorruptHeader() {
        assertThat(countByStack(load(SAMPLES.replace("11.000000:", "11.0?")))).isEqualTo(countByStack(load(SAMPLES)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void keepsTheFirstFrameAndThreadOfSamplesWithCachedCallers(String lineEnd) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 6000; i++) {
            text.append("db %d 10.%06d: cpu-clock:\n".formatted(i % 2, i))
                    .append("\t%16x leaf%d+0x%x (/bin/db)\n".formatted(4096 + i, i % 3, i))
                    .append(FRAMES);
        }
        Profile profile = load((text + "?\n").replace("\n", lineEnd));
        assertThat(countByStack(profile))
                .containsExactly(
                        entry("leaf0 < s_lock < insert", 2000.0),
                        entry("leaf1 < s_lock < insert", 2000.0),
                        entry("leaf2 < s_lock < insert", 2000.0));
        assertThat(profile.samples()).hasSize(6).allMatch(row -> row.count() == 1000);
        assertThat(getWarningText(profile, "lines-skipped")).contains("line 30001 ");
    }

    @Test
    void doesNotCacheHeadersOrSkippedLinesAsCallers() {
        String header = "db 7 10.000000: cpu-clock:\n";
        String sample = header + FRAMES.stripTrailing() + "\n";
        assertThat(countByStack(load((sample + sample + "\n").repeat(3))))
                .containsExactly(entry("s_lock < insert", 6.0));
        assertThat(getWarningText(load((sample + "?\n\n").repeat(3)), "lines-skipped"))
                .contains("3 lines");
        assertThat(countByStack(load((header + FRAMES).repeat(3) + "\t          152b05 main (/bin/db)\n")))
                .containsExactly(entry("s_lock < insert", 2.0), entry("s_lock < insert < main", 1.0));
    }

    @Test
    void splitsAHeaderFromTheFrameOnTheSameLine() {
        assertThat(countByStack(load(SAMPLES.replace("\n\n", " ")))).isEqualTo(countByStack(load(SAMPLES)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"  dd 7 1.000000:  5 cycles:u:", "  dd 7 cycles:", "  dd 7", ""})
    void readsSamplesWithoutCallStacks(String header) {
        Profile profile = load((header + "   4005b1 s_lock+0x4 (/bin/db)\n").repeat(3));
        assertThat(countByStack(profile)).containsExactly(entry("s_lock", 3.0));
        assertThat(getWarningText(profile, "no-call-stacks")).contains("--call-graph");
    }

    @Test
    void partitionsSamplesBetweenAdjacentTimeRanges() {
        Profile before = loadTimeRange(null, new TimeBound.AfterStart(Duration.ofSeconds(1)));
        Profile after = loadTimeRange(new TimeBound.BeforeEnd(Duration.ofSeconds(2)), null);
        assertThat(before.samples()).extracting(SampleAggregate::thread).containsExactly("db 7");
        assertThat(before.statistics().durationNanos()).isEqualTo(1_000_000_000L);
        assertThat(after.samples()).hasSize(2);
        assertThat(loadTimeRange(new TimeBound.AfterStart(Duration.ofSeconds(4)), null)
                        .samples())
                .isEmpty();
        assertThatThrownBy(() -> loadTimeRange(new TimeBound.At(Instant.EPOCH), null))
                .hasMessageContaining("offsets");
    }

    private static Profile loadTimeRange(@Nullable TimeBound from, @Nullable TimeBound to) {
        return load(SAMPLES, new ReadOptions(new Filter(null, null, null, null, from, to), List.of(), List.of()));
    }

    @Test
    void rejectsPerfReportOutputAndNamesTheCommand() {
        assertThatThrownBy(() -> load("    41.20%  postgres  postgres  [.] s_lock\n"))
                .hasMessageContaining("perf script -i perf.data");
    }

    @Test
    void readsARecordingWithoutSamples() {
        assertThat(getWarningText(load("# perf script\n"), "no-samples")).isNotEmpty();
    }

    @Test
    void weightsSamplesByPeriodAndPreservesTheirNumber() {
        String text = "db 7 1.000000: 100 cycles:\n" + FRAMES + "db 7 2.000000: 300 cycles:\n"
                + FRAMES.replace("insert", "delete");
        assertThat(countByLock(load(text))).containsExactly(entry("delete", 1.5), entry("insert", 0.5));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsOffCpuSamplesAsWaitTime(boolean withCpuSamples) {
        String sample = "db 9 18446744069.414584: %d offcpu-time:\n\t1 __lll_lock_wait (/lib/c)\n\t2 %s (/bin/db)\n\n";
        String offCpu = sample.formatted(9_000_000_000L, "slow")
                + sample.formatted(1000, "fast").repeat(3);
        Profile profile = load(withCpuSamples ? SAMPLES + "\n" + offCpu : offCpu);

        assertThat(profile.waits())
                .extracting(row -> row.lock().name(), row -> row.measures().get(Measure.WAIT_NANOS))
                .containsExactlyInAnyOrder(tuple("slow", 9e9), tuple("fast", 3e3));
        assertThat(profile.samples())
                .filteredOn(row -> row.clock() == SampleAggregate.Clock.CPU)
                .extracting(SampleAggregate::count)
                .isEqualTo(withCpuSamples ? List.of(1.0, 1.0, 1.0) : List.of());
        assertThat(profile.statistics().durationNanos())
                .isEqualTo(withCpuSamples ? Long.valueOf(3_000_000_000L) : null);
        assertThat(profile.warnings()).extracting(Warning::code).doesNotContain("on-cpu-only", "lines-skipped");
    }
}
