package dev.holdup.flamegraphs.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.flamegraphs.tree.GraphType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CollapsedWriterTest {
    private static final Lock LOCK = new Lock("Journal.lock", "ReentrantLock", Lock.Kind.LOCK);

    private final ProfileBuilder profile = new ProfileBuilder(ReadOptions.DEFAULT);
    private final StackTable stackTable = new StackTable();

    @Test
    void mergesThreadsAndLinesButNotLocksOrOtherWaits() throws IOException {
        addWait(LOCK, "one", createStack(1, "main", "append"), 5);
        addWait(LOCK, "two", createStack(2, "main", "append"), 7);
        addWait(new Lock("Index.lock", "Object", Lock.Kind.MONITOR), "one", createStack(1, "main", "append"), 3);
        addWait(new Lock("Pool.free", "Condition", Lock.Kind.OTHER), "one", Stack.EMPTY, 100);

        assertThat(writeLines(GraphType.WAIT))
                .containsExactly("main;append;[waiting for Index.lock] 3", "main;append;[waiting for Journal.lock] 12");
        assertThat(writeLines(GraphType.OTHER)).containsExactly("[no stack];[waiting for Pool.free] 100");
    }

    @Test
    void roundingPreservesTheTotal() throws IOException {
        for (int site = 0; site < 100; site++) {
            addWait(LOCK, "one", createStack(1, "site" + site), 0.4);
        }
        assertThat(writeLines(GraphType.WAIT)).hasSize(40).allMatch(line -> line.endsWith(" 1"));
    }

    @Test
    void leavesSamplesUnmarkedAndKeepsTheirFractions() throws IOException {
        Stack stack = createStack(1, "main", "s_lock");
        profile.add(new SampleAggregate(
                SampleAggregate.Clock.CPU, stack, "one", SampleAggregate.Activity.SPINNING, LOCK, 0.1, Double.NaN));
        profile.add(new SampleAggregate(
                SampleAggregate.Clock.CPU, stack, "two", SampleAggregate.Activity.WORKING, null, 0.2, Double.NaN));

        assertThat(writeLines(GraphType.CPU)).containsExactly("main;s_lock 0.3");
    }

    @Test
    void marksTheAcquisitionAndTheHolderState() throws IOException {
        Stack holder = createStack(1, "main", "rotate");
        Stack sampled = createStack(2, "main", "rotate", "force");
        profile.add(new Blame(LOCK, 1, holder, sampled, "one", HolderState.OFF_CPU, null, 9, Double.NaN, 1));
        profile.add(new Blame(LOCK, 1, Stack.EMPTY, Stack.EMPTY, "", HolderState.UNKNOWN, null, 2, Double.NaN, 0));

        assertThat(writeLines(GraphType.BLAME))
                .containsExactlyInAnyOrder(
                        "main;rotate;[holding Journal.lock];force;[off CPU] 9",
                        "[holding Journal.lock];[holder unknown] 2");
    }

    @Test
    void escapesSeparatorsAndControlCharacters() throws IOException {
        String huge = "x".repeat(100_000);
        addWait(new Lock("a;b\n", "", Lock.Kind.LOCK), "one", createStack(1, huge, "LFoo;\u001b[2J锁"), 1);

        assertThat(writeLines(GraphType.WAIT)).containsExactly(huge + ";LFoo__[2J锁;[waiting for a_b_] 1");
    }

    private void addWait(Lock lock, String thread, Stack stack, double nanos) {
        Measures measures =
                new Measures.Builder().add(Measure.WAIT_NANOS, nanos).build();
        profile.add(new WaitAggregate(lock, 1, stack, thread, Phase.ACQUIRE, measures, DurationHistogram.EMPTY));
    }

    private Stack createStack(int line, String... outerFirst) {
        List<Frame> frames = new ArrayList<>();
        for (String method : outerFirst) {
            frames.add(0, stackTable.internFrame(method, line, Frame.Kind.JAVA));
        }
        return stackTable.internStack(frames, new StackClassifier(List.of()).findCallSiteIndex(frames));
    }

    private List<String> writeLines(GraphType graph) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        CollapsedWriter.write(profile.build(), graph, out);
        return out.toString(UTF_8).lines().toList();
    }
}
