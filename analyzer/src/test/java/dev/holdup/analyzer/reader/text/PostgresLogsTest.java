package dev.holdup.analyzer.reader.text;

import static dev.holdup.analyzer.reader.text.TextProfiles.getWarningText;
import static dev.holdup.analyzer.reader.text.TextProfiles.load;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdup.analyzer.model.LockCounters;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.ReadOptions;
import java.util.List;
import java.util.Map;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresLogsTest {
    static final String LWLOCKS = """
            PID 1 lwlock BufferMapping 0x7f10: shacq 10 exacq 1 blk 2 spindelay 1 dequeue self 0
            PID 1 lwlock BufferMapping 0x7f90: shacq 10 exacq 1 blk 3 spindelay 0 dequeue self 0
            PID 1 lwlock XidGen 0x7a00: shacq 0 exacq 9 blk 0 spindelay 0 dequeue self 0
            PID 2 lwlock WALWrite 0x7b00: shacq 0 exacq 0 blk 4294967295 spindelay 0 dequeue self 7
            PID 2 lwlock BufferMapping 0x7f10: shacq 10 exacq 1 blk 4 spindelay 2 dequeue self 0
            """;

    static final String PGBENCH = """
            progress: 1.0 s, 99.0 tps, lat 0.5 ms stddev 0.3, 0 failed
            scaling factor: 2
            query mode: prepared
            number of clients: 16
            number of threads: 2
            duration: 8 s
            number of transactions actually processed: 800
            number of failed transactions: 0 (0.000%)
            tps = 100.500000 (without initial connection time)
            SQL script 1: a.sql
             - 300 transactions (37.5% of total, tps = 37.500000)
             - number of transactions actually processed: 300 (tps = 37.500000)
             - number of failed transactions: 0 (0.000%)
            """;

    /** Returns the name, the instance count and the summed parks of each lock. */
    private static List<Tuple> summarizeLocks(Profile profile) {
        Map<String, List<LockCounters>> rowsByName =
                profile.counters().stream().collect(groupingBy(row -> row.lock().name()));
        return rowsByName.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(lock -> tuple(
                        lock.getKey(),
                        lock.getValue().size(),
                        lock.getValue().stream()
                                .mapToLong(row -> (long) row.measures().get(Measure.PARKS))
                                .sum()))
                .toList();
    }

    @Test
    void sumsProcessesAndGroupsInstancesByTranche() {
        String log = "2024-01-01 10:00:00 UTC [9] LOG:  statement: select 1;select 2\n".repeat(2000) + LWLOCKS;
        assertThat(summarizeLocks(load(log)))
                .containsExactly(
                        tuple("BufferMapping", 2, 9L), tuple("WALWrite", 1, 4294967295L), tuple("XidGen", 1, 0L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PID 1 lwlock 28: shacq 1 exacq 2 blk 3                                             | lwlock 28
            PID 1 lwlock main 28: shacq 1 exacq 2 blk 3 spindelay 4                            | lwlock 28
            PID 1 lwlock WALInsertLocks 0: shacq 1 exacq 2 blk 3 spindelay 4 dequeue self 5    | WALInsertLocks
            PID 1 lwlock my_lwlock ext 000001F3A0: shacq 1 exacq 2 blk 3 spindelay 4           | my_lwlock ext
            PID 1 lwlock ProcArrayLock: shacq 1 exacq 2 blk 3 spindelay 4 dequeue self 5       | ProcArrayLock
            """)
    void parsesTheRecordOfEachVersion(String line, String name) {
        assertThat(summarizeLocks(load(line)))
                .extracting(row -> row.toList().get(0))
                .containsExactly(name);
        assertThat(load(line).counters().get(0).measures().has(Measure.SPIN_DELAYS))
                .isEqualTo(line.contains("spindelay"));
    }

    @Test
    void namesAndGroupsNumberedLocks() {
        String log =
                "lwlock 65: shacq 1 exacq 1 blk 2\nlwlock 80: shacq 1 exacq 1 blk 3\nlwlock 81: shacq 1 exacq 1 blk 1";
        ReadOptions options = new ReadOptions(Filter.ALL, List.of(), List.of(new ReadOptions.LockName(65, 80, "Pred")));
        assertThat(summarizeLocks(load(log, options))).containsExactly(tuple("Pred", 2, 5L), tuple("lwlock 81", 1, 1L));
        assertThat(getWarningText(load(log), "numbered-locks")).contains("--name");
    }

    @Test
    void joinsARecordWrappedAtAnyBlank() {
        assertThat(summarizeLocks(load(LWLOCKS.replace(' ', '\n')))).isEqualTo(summarizeLocks(load(LWLOCKS)));
    }

    @Test
    void skipsAMalformedRecordAndWarns() {
        Profile profile = load(LWLOCKS.replace("blk 3 ", "blk 3,000 "));
        assertThat(summarizeLocks(profile)).contains(tuple("BufferMapping", 1, 6L));
        assertThat(getWarningText(profile, "lines-skipped")).contains("line 2 ");
    }

    @Test
    void ignoresPgbenchScriptBlocksAndProgressLines() {
        assertThat(load(PGBENCH).statistics())
                .isEqualTo(new RunStatistics(8_000_000_000L, 800.0, 100.5, 16, null, null));
    }

    @Test
    void prefersTheRateThatExcludesConnectionTime() {
        assertThat(load("""
                number of clients: 4
                number of transactions per client: 100
                number of transactions actually processed: 400/400
                tps = 190.000000 (including connections establishing)
                tps = 200.000000 (excluding connections establishing)
                """).statistics()).isEqualTo(new RunStatistics(2_000_000_000L, 400.0, 200.0, 4, null, null));
    }

    @Test
    void mergesRunsOnlyIfTheirClientCountsAreEqual() {
        Profile twice = load(PGBENCH + PGBENCH);
        assertThat(twice.statistics().operations()).isEqualTo(1600);
        assertThat(getWarningText(twice, "several-runs")).contains("line 15");
        assertThatThrownBy(() -> load(PGBENCH + PGBENCH.replace("clients: 16", "clients: 32")))
                .hasMessageContainingAll("line 15", "clients");
    }

    @Test
    void rejectsARunWithoutTps() {
        assertThatThrownBy(() -> load(PGBENCH.substring(0, PGBENCH.indexOf("tps = "))))
                .hasMessageContaining("truncated");
    }
}
