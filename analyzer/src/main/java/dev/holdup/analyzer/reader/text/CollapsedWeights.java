package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.AggregatedInput.WeightType;
import dev.holdup.analyzer.reader.WeightedStack;
import java.util.List;
import java.util.Set;

/** Infers what the counts of a collapsed file measure, which the format does not state, from what all stacks share. */
final class CollapsedWeights {
    /** The unit of bcc's offcputime. */
    private static final double NANOS_PER_MICROSECOND = 1000;

    /** A descheduled thread is in one of these functions. The last is bcc's placeholder. */
    private static final Set<String> SCHEDULER_FRAMES =
            Set.of("schedule", "__schedule", "finish_task_switch", "__switch_to", "[Missed Kernel Stack]");

    private CollapsedWeights() {}

    /** Returns the type of the weights of {@code stacks}, sets their times if it can, and warns of an inference. */
    static WeightType inferType(String fileName, List<WeightedStack> stacks, List<Warning> warnings) {
        if (stacks.isEmpty()) {
            return WeightType.CPU_SAMPLES;
        }
        if (stacks.stream().allMatch(stack -> isDescheduled(stack.frames()))) {
            stacks.forEach(stack ->
                    stack.weightsByThread().values().forEach(weight -> weight.setNanosPerCount(NANOS_PER_MICROSECOND)));
            warnings.add(new InputWarning.ReadAsOffCpuTime(fileName));
            return WeightType.OFF_CPU_TIME;
        }
        if (stacks.stream().allMatch(stack -> endsInLockClass(stack.frames()))) {
            warnings.add(new InputWarning.ReadAsLockWaits(fileName));
            return WeightType.LOCK_WAITS;
        }
        return WeightType.CPU_SAMPLES;
    }

    private static boolean isDescheduled(List<Frame> frames) {
        return frames.stream()
                .anyMatch(frame -> frame.kind() == Frame.Kind.KERNEL && SCHEDULER_FRAMES.contains(frame.method()));
    }

    /** An allocation profile also ends its stacks in classes, but some of them are arrays or strings. */
    private static boolean endsInLockClass(List<Frame> frames) {
        return frames.size() > 1
                && frames.getFirst().kind() == Frame.Kind.JAVA
                && FrameParser.JAVA_CLASS.matcher(frames.getFirst().method()).matches()
                && !frames.getFirst().method().equals("java.lang.String");
    }
}
