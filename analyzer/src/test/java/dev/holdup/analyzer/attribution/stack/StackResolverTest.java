package dev.holdup.analyzer.attribution.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import java.util.AbstractList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StackResolverTest {
    private final StackResolver resolver = new StackResolver(new StackTable(), new StackClassifier(List.of()));

    @ParameterizedTest
    @ValueSource(strings = {"a.Probed.recurse", "java.util.ArrayList.forEach"})
    void readsEachFrameOfADeepProbeClassStackABoundedNumberOfTimes(String alternateMethod) {
        int depth = 2_000;
        int[] readCount = {0};
        List<Frame> frames = new AbstractList<>() {
            @Override
            public Frame get(int index) {
                readCount[0]++;
                String method = index % 2 == 0 ? "a.Probed.recurse" : alternateMethod;
                return new Frame(index == depth ? "a.Main.main" : method, 1, Frame.Kind.JAVA);
            }

            @Override
            public int size() {
                return depth + 1;
            }
        };
        resolver.addProbeClass("a.Probed");

        assertThat(resolver.findCallSiteIndex(frames)).isEqualTo(depth);
        assertThat(readCount[0]).isLessThan(10 * depth);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.holdup.agent.hook.Hooks.run", "dev.holdup.recorder.Hooks.run"})
    void removesTheAgentsFramesAndTheirCallees(String agentMethod) {
        List<Frame> frames = Stream.of("java.lang.System.nanoTime", agentMethod, "a.Main.main")
                .map(method -> new Frame(method, 1, Frame.Kind.JAVA))
                .toList();

        assertThat(resolver.removeHoldupFrames(new Stack(frames, 0)).frames()).containsExactly(frames.getLast());
    }
}
