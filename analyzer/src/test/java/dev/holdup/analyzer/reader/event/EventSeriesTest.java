package dev.holdup.analyzer.reader.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.Stack;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventSeriesTest {
    @ParameterizedTest
    @ValueSource(ints = {3, 2_048, 2_049, 5_000})
    void groupsEventsByKeyInFileOrderWithSparseColumns(int eventCount) {
        WaitSeries.Builder builder = new WaitSeries.Builder(new PagePool());
        LockUsage usage = new LockUsage(WaitKind.LOCK, Stack.EMPTY, "", 0);
        List<WaitSeries.Key> keys = IntStream.range(0, 4)
                .mapToObj(identity -> new WaitSeries.Key(usage, ThreadIdentity.UNKNOWN, Phase.ACQUIRE, identity, 0))
                .toList();
        int last = eventCount - 1;
        for (int i = 0; i < eventCount; i++) {
            builder.addEvent(i % 3, i, i + 7, i == last ? 2.5 : 1);
            builder.setSpinNanos(i == last ? 4 : 0);
        }

        List<WaitSeries> series = builder.build(keys);

        assertThat(series).extracting(waits -> waits.key().identity()).containsExactly(0, 1, 2);
        assertThat(series.stream().mapToInt(WaitSeries::size).sum()).isEqualTo(eventCount);
        for (int i = 0; i < eventCount; i++) {
            WaitSeries waits = series.get(i % 3);
            assertThat(waits.getStart(i / 3)).isEqualTo(i);
            assertThat(waits.getDurationNanos(i / 3)).isEqualTo(7);
            assertThat(waits.getWeight(i / 3)).isEqualTo(i == last ? 2.5 : 1);
            assertThat(waits.getSpinNanos(i / 3)).isEqualTo(i == last ? 4 : 0);
        }
    }
}
