package dev.holdup.flamegraphs.tree;

import static dev.holdup.analyzer.report.Formats.formatEnum;

import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The types of flame graph, in order of preference. They are the values of {@code flame --measure}. */
public enum GraphType {
    WAIT(Unit.NANOS, Unit.WAITS),
    BLAME(Unit.NANOS, Unit.OBSERVATIONS),
    SPIN(Unit.NANOS, Unit.SPINS),
    PARK(Unit.NANOS, Unit.PARKS),
    CAS(Unit.CAS_FAILURES, Unit.WAITS),
    CPU(Unit.SAMPLES, Unit.NANOS),
    WALL(Unit.SAMPLES, Unit.NANOS),
    /** Waits for conditions, queues and futures, which no other graph of waits includes. */
    OTHER(Unit.NANOS, Unit.WAITS);

    /** What a weight counts. */
    public enum Unit {
        NANOS,
        WAITS,
        OBSERVATIONS,
        SPINS,
        PARKS,
        CAS_FAILURES,
        SAMPLES
    }

    private final Unit unit;
    private final Unit detailUnit;

    GraphType(Unit unit, Unit detailUnit) {
        this.unit = unit;
        this.detailUnit = detailUnit;
    }

    /** Returns the non-empty types, best first. */
    public static List<GraphType> listAvailable(Profile profile) {
        return Arrays.stream(values()).filter(graph -> graph.hasData(profile)).toList();
    }

    /** Whether any row of the profile has weight in this graph. */
    public boolean hasData(Profile profile) {
        return streamRows(profile).findAny().isPresent();
    }

    /** The unit of a node's width. */
    public Unit unit() {
        return unit;
    }

    /** The unit of a second value that each node carries. */
    public Unit detailUnit() {
        return detailUnit;
    }

    /** Returns the rows that have weight in this graph. */
    public List<WeightedStack> getRows(Profile profile) {
        return streamRows(profile).toList();
    }

    /** The value of {@code --measure}. */
    @Override
    public String toString() {
        return formatEnum(this);
    }

    private Stream<WeightedStack> streamRows(Profile profile) {
        Stream<WeightedStack> rows = switch (this) {
            case WAIT, OTHER -> streamWaits(profile, Measure.WAIT_NANOS, Measure.WAITS);
            case SPIN -> streamWaits(profile, Measure.SPIN_NANOS, Measure.SPINS);
            case PARK -> streamWaits(profile, Measure.PARK_NANOS, Measure.PARKS);
            case CAS -> streamWaits(profile, Measure.CAS_FAILURES, Measure.WAITS);
            case BLAME ->
                profile.blame().stream()
                        .filter(blame -> blame.lock().isContention()
                                || blame.holderStack().callSite() != null)
                        .map(GraphType::toRow);
            case CPU -> streamSamples(profile, SampleAggregate.Clock.CPU);
            case WALL -> streamSamples(profile, SampleAggregate.Clock.WALL);
        };
        return rows.filter(row -> row.weight() > 0);
    }

    private Stream<WeightedStack> streamWaits(Profile profile, Measure weight, Measure detail) {
        Map<Lock, NodeLabel> leafLabels = new HashMap<>();
        return profile.waits().stream()
                .filter(waits -> waits.lock().isContention() == (this != OTHER))
                .map(waits ->
                        toRow(waits, leafLabels.computeIfAbsent(waits.lock(), this::createLeafLabel), weight, detail));
    }

    private NodeLabel createLeafLabel(Lock lock) {
        NodeLabel state = switch (this) {
            case SPIN -> NodeLabel.ofActivity(SampleAggregate.Activity.SPINNING, lock);
            case PARK -> NodeLabel.ofActivity(SampleAggregate.Activity.PARKED, lock);
            default -> null;
        };
        return state == null ? NodeLabel.ofWait(lock) : state;
    }

    private static WeightedStack toRow(WaitAggregate waits, NodeLabel leafLabel, Measure weight, Measure detail) {
        return new WeightedStack(
                waits.stack(),
                WeightedStack.countLockFrames(waits.stack()),
                null,
                leafLabel,
                waits.thread(),
                waits.lock(),
                waits.measures().getOrZero(weight),
                waits.measures().get(detail));
    }

    private static Stream<WeightedStack> streamSamples(Profile profile, SampleAggregate.Clock clock) {
        return profile.samples().stream()
                .filter(samples -> samples.clock() == clock)
                .map(samples -> new WeightedStack(
                        samples.stack(),
                        samples.activity() == SampleAggregate.Activity.WORKING
                                ? 0
                                : WeightedStack.countLockFrames(samples.stack()),
                        null,
                        NodeLabel.ofActivity(samples.activity(), samples.lock()),
                        samples.thread(),
                        samples.lock(),
                        samples.count(),
                        samples.nanos()));
    }

    private static WeightedStack toRow(Blame blame) {
        List<Frame> frames = blame.sampledStack().frames();
        Frame site = blame.holderStack().callSite();
        int holderIndex = 0;
        while (holderIndex < frames.size()
                && (site == null || !frames.get(holderIndex).method().equals(site.method()))) {
            holderIndex++;
        }
        boolean waiting = blame.state() == HolderState.WAITING;
        return new WeightedStack(
                blame.sampledStack(),
                waiting ? Math.min(holderIndex, WeightedStack.countLockFrames(blame.sampledStack())) : 0,
                new WeightedStack.HoldMarker(holderIndex, NodeLabel.ofHold(blame.lock())),
                frames.isEmpty() && blame.state() == HolderState.UNKNOWN
                        ? NodeLabel.NO_HOLDER
                        : NodeLabel.ofHolderState(blame),
                blame.thread(),
                blame.lock(),
                blame.blameNanos(),
                blame.observations());
    }
}
