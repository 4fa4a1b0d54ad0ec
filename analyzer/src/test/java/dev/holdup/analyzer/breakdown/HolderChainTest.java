package dev.holdup.analyzer.breakdown;

import static dev.holdup.analyzer.breakdown.TestProfileBuilder.JOURNAL;
import static dev.holdup.analyzer.breakdown.TestProfileBuilder.QUEUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.LockOccupancy;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.report.Labels;
import java.util.List;
import org.junit.jupiter.api.Test;

class HolderChainTest {
    private final TestProfileBuilder profile = new TestProfileBuilder()
            .addWaits(JOURNAL, "a.App.append", "t", 10, 10)
            .addWaits(QUEUE, "a.App.touch", "t", 1, 20);

    @Test
    void passesBlameToTheHolderAtTheEndOfTheChain() {
        addBlame(JOURNAL, "a.App.touch", HolderState.WAITING, QUEUE, 90);
        addBlame(JOURNAL, "a.App.touch", HolderState.RUNNING, null, 10);
        addBlame(QUEUE, "a.App.rotate", HolderState.OFF_CPU, null, 15);
        addBlame(QUEUE, "", HolderState.HANDOFF, null, 5);

        Breakdown breakdown = Breakdown.of(profile.builder.build());

        assertThat(breakdown.holders())
                .extracting(HolderRow::blameNanos, HolderRow::transitiveBlameNanos)
                .containsExactly(tuple(100.0, 10.0), tuple(15.0, 82.5), tuple(5.0, 27.5));
    }

    @Test
    void keepsTheBlameOfACycleWithinIt() {
        addBlame(JOURNAL, "a.App.touch", HolderState.WAITING, QUEUE, 100);
        addBlame(QUEUE, "a.App.append", HolderState.WAITING, JOURNAL, 20);

        Breakdown breakdown = Breakdown.of(profile.builder.build());

        assertThat(breakdown.holders())
                .extracting(HolderRow::transitiveBlameNanos)
                .containsExactly(100.0, 20.0);
    }

    @Test
    void handoffAndUtilizationAreMeasuredOnlyForSampledLocks() {
        addBlame(JOURNAL, "", HolderState.HANDOFF, null, 91);
        addBlame(JOURNAL, "a.App.append", HolderState.RUNNING, null, 9);
        addBlame(QUEUE, "a.App.touch", HolderState.RUNNING, null, 20);
        profile.builder.add(JOURNAL, new LockOccupancy(1_000, 9, 91));

        List<LockRow> locks = Breakdown.of(profile.builder.build()).locks();

        assertThat(locks)
                .extracting(LockRow::handoffNanos, LockRow::utilization)
                .containsExactly(tuple(91.0, 0.09), tuple(Double.NaN, Double.NaN));
        assertThat(locks)
                .extracting(lock -> lock.holders().stream()
                        .filter(lock::isImprecise)
                        .map(HolderRow::blameNanos)
                        .toList())
                .containsExactly(List.of(91.0, 9.0), List.of());
        assertThat(Labels.describeOccupancy(locks.getFirst()))
                .isEqualTo("held 9% of the time; 91% of the waiting is handoff");
    }

    private void addBlame(Lock lock, String holder, HolderState state, Lock waitingFor, double nanos) {
        Stack stack = profile.parseStack(holder);
        profile.builder.add(new Blame(lock, 1, stack, stack, "t", state, waitingFor, nanos, Double.NaN, 1));
    }
}
