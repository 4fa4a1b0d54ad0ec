package dev.holdup.analyzer.collector;

import com.carrotsearch.hppc.IntDoubleHashMap;
import com.carrotsearch.hppc.cursors.IntDoubleCursor;
import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.collector.WaitCollector.WaitSource;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Timeline;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Sums each lock's wait time in equal steps, with the inputs laid end to end. The first input determines the step,
 * which doubles whenever later inputs exceed {@link #MAX_STEPS}, so the memory does not grow with the input count.
 */
public final class TimelineCollector implements WaitCollector {
    private static final int INITIAL_STEPS = 200;
    private static final int MAX_STEPS = 2 * INITIAL_STEPS;

    private final Map<Lock, IntDoubleHashMap> nanosByLockAndStep = new LinkedHashMap<>();
    private final List<IntDoubleHashMap> nanosByInstanceAndStep = new ArrayList<>();
    private long stepNanos;

    // The current input's range on the timeline.
    private long inputStart;
    private long inputEnd;

    private Interval window = Interval.ALL;

    /** The current process's time at the start of the timeline. */
    private long origin;

    @Override
    public void startInput(long durationNanos) {
        inputStart = inputEnd;
        inputEnd = Math.min(inputEnd + durationNanos, Long.MAX_VALUE / 2);
        if (stepNanos == 0) {
            stepNanos = durationNanos / INITIAL_STEPS + 1;
        }
        while (inputEnd / stepNanos >= MAX_STEPS) {
            stepNanos *= 2;
            nanosByLockAndStep.replaceAll((_, steps) -> addSteps(steps, 2, new IntDoubleHashMap()));
        }
    }

    @Override
    public void startProcess(ProcessScope process) {
        window = process.window();
        origin = process.timelineOrigin() - inputStart;
    }

    @Override
    public void addWaits(WaitSource source, WaitSeries waits) {
        while (nanosByInstanceAndStep.size() <= source.instanceId()) {
            nanosByInstanceAndStep.add(new IntDoubleHashMap(0));
        }
        IntDoubleHashMap steps = nanosByInstanceAndStep.get(source.instanceId());
        // Consecutive waits are mostly in one step, so they are summed before the table is updated.
        int step = 0;
        long stepStart = 0;
        double stepSum = 0;
        for (int i = 0; i < waits.size(); i++) {
            long start = Math.max(waits.getStart(i), window.start());
            long end = Math.min(waits.getEnd(i), window.end());
            if (start >= end) {
                continue;
            }
            if (stepSum == 0 || start - origin < stepStart || end - origin >= stepStart + stepNanos) {
                addNanos(steps, step, stepSum);
                step = getStep(end - origin);
                stepStart = step * stepNanos;
                stepSum = addEarlierSteps(steps, start - origin, end - origin, waits.getWeight(i));
            } else {
                stepSum += waits.getWeight(i) * (end - start);
            }
        }
        addNanos(steps, step, stepSum);
    }

    @Override
    public void endProcess(List<Lock> locksByInstanceId) {
        for (int id = 0; id < nanosByInstanceAndStep.size(); id++) {
            IntDoubleHashMap steps = nanosByInstanceAndStep.get(id);
            if (!steps.isEmpty() && !locksByInstanceId.get(id).isIdle()) {
                addSteps(
                        steps,
                        1,
                        nanosByLockAndStep.computeIfAbsent(locksByInstanceId.get(id), _ -> new IntDoubleHashMap()));
            }
        }
        nanosByInstanceAndStep.clear();
    }

    /** Returns the timeline of the locks that match {@code lockFilter}. The collector must not be used afterwards. */
    public Timeline build(Predicate<Lock> lockFilter) {
        Map<Lock, List<Double>> rows = new LinkedHashMap<>();
        nanosByLockAndStep.forEach((lock, steps) -> {
            if (lockFilter.test(lock)) {
                rows.put(lock, toList(steps, getStep(inputEnd) + 1));
            }
        });
        return new Timeline(stepNanos, Collections.unmodifiableMap(rows));
    }

    private static void addNanos(IntDoubleHashMap steps, int step, double nanos) {
        if (nanos > 0) {
            steps.addTo(step, nanos);
        }
    }

    /** Adds a wait's time to the steps before its last, and returns its time in the last. */
    private double addEarlierSteps(IntDoubleHashMap steps, long start, long end, double weight) {
        int lastStep = getStep(end);
        long position = start;
        for (int step = getStep(start); step < lastStep; step++) {
            long stepEnd = (step + 1) * stepNanos;
            steps.addTo(step, weight * (stepEnd - position));
            position = stepEnd;
        }
        return weight * (end - position);
    }

    /** A wait may start before its recording does. A position outside the input belongs to its nearest step. */
    private int getStep(long position) {
        return (int) (Math.max(inputStart, Math.min(position, inputEnd)) / stepNanos);
    }

    private static IntDoubleHashMap addSteps(IntDoubleHashMap source, int stepsPerTargetStep, IntDoubleHashMap target) {
        for (IntDoubleCursor step : source) {
            target.addTo(step.key / stepsPerTargetStep, step.value);
        }
        return target;
    }

    /** Returns a view, because most locks have wait time in few steps. */
    private static List<Double> toList(IntDoubleHashMap steps, int stepCount) {
        return new AbstractList<>() {
            @Override
            public Double get(int step) {
                return steps.get(Objects.checkIndex(step, stepCount));
            }

            @Override
            public int size() {
                return stepCount;
            }
        };
    }
}
