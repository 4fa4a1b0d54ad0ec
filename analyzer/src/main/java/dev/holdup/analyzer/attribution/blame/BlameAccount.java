package dev.holdup.analyzer.attribution.blame;

import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.LockOccupancy;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Accumulates the evidence of who held one lock, and scales it so that the blame adds up to the selected wait time. */
public final class BlameAccount {
    /** With fewer samples than this, the charges are not scaled up: the unsampled wait time stays unknown. */
    private static final int MIN_SAMPLES_TO_SCALE = 20;

    final Lock lock;
    public final WaitTime total = new WaitTime();
    final List<LockInstance> instances = new ArrayList<>();

    /** The methods in which threads waited for the lock. */
    final Set<String> waitingMethods = new HashSet<>();

    /** The end of the last observed hold, or {@link Long#MIN_VALUE} if there is none. */
    long lastHoldEnd = Long.MIN_VALUE;

    /** Null unless the agent's sampler observed the lock. */
    @Nullable
    LockOccupancy occupancy;

    private double sampledNanos;
    private final Map<Integer, WaitTime> waitTimeByIdentity = new HashMap<>();
    private final List<Charge> charges = new ArrayList<>();
    private double chargedNanos;

    /** Who is charged. An empty stack or thread name is unknown. */
    public record Holder(long identity, Stack stack, String threadName) {
        static final Holder UNKNOWN = new Holder(WaitAggregate.UNKNOWN_INSTANCE, Stack.EMPTY, "");
    }

    /** What a holder was observed to do. */
    public record HolderActivity(
            Stack stack, HolderState state, @Nullable Lock waitingFor) {}

    /** All wait time, and the part of it that passes the filters. */
    public static final class WaitTime {
        public double nanos;
        public double selectedNanos;

        void add(double addedNanos, double addedSelectedNanos) {
            nanos += addedNanos;
            selectedNanos += addedSelectedNanos;
        }
    }

    private record Charge(
            Holder holder,
            double nanos,
            double holdNanos,
            double observationCount,
            Map<HolderActivity, Double> activities) {}

    BlameAccount(Lock lock) {
        this.lock = lock;
    }

    void addInstance(LockInstance instance) {
        instances.add(instance);
        total.add(instance.waitNanos, instance.selectedNanos);
        waitTimeByIdentity
                .computeIfAbsent(instance.identity, _ -> new WaitTime())
                .add(instance.waitNanos, instance.selectedNanos);
    }

    boolean hasObservedHolds() {
        return lastHoldEnd != Long.MIN_VALUE;
    }

    /** Returns {@code identity} if threads waited for that instance, and otherwise 0. */
    int toAwaitedIdentity(int identity) {
        return waitTimeByIdentity.containsKey(identity) ? identity : 0;
    }

    double getPooledNanos() {
        return waitTimeByIdentity.getOrDefault(0, new WaitTime()).nanos;
    }

    /** Returns the fraction of an instance's wait time that passes the filters. Its holders count by that fraction. */
    double getSelectedFraction(int identity) {
        WaitTime time = identity == 0 ? total : waitTimeByIdentity.getOrDefault(identity, total);
        return time.selectedNanos / time.nanos;
    }

    public double getUnchargedNanos() {
        return total.selectedNanos - chargedNanos;
    }

    /**
     * Charges selected wait time to a holder.
     *
     * @param holdNanos NaN if unmeasured
     * @param activities the proportions in which the charge is split, or none
     */
    public void charge(
            Holder holder,
            double nanos,
            double holdNanos,
            double observationCount,
            Map<HolderActivity, Double> activities) {
        if (nanos > 0) {
            charges.add(new Charge(holder, nanos, holdNanos, observationCount, activities));
            chargedNanos += nanos;
        }
    }

    void chargeWithoutCallSite(Holder holder, double nanos) {
        charge(holder, nanos, Double.NaN, 0, Map.of());
    }

    void chargeHandoff(int identity, double nanos) {
        HolderActivity handoff = new HolderActivity(Stack.EMPTY, HolderState.HANDOFF, null);
        charge(new Holder(identity, Stack.EMPTY, ""), nanos, Double.NaN, 0, Map.of(handoff, 1.0));
    }

    /** Adds selected wait time that the sampler saw, whether or not it saw the holder. */
    void addSampledWait(double nanos, LockOccupancy observed) {
        sampledNanos += nanos;
        occupancy = occupancy == null ? observed : occupancy.plus(observed);
    }

    static boolean canScaleUp(double sampleCount) {
        return sampleCount >= MIN_SAMPLES_TO_SCALE;
    }

    /** Returns rows that add up to the selected wait time. What the scaled charges do not explain is unknown. */
    List<Blame> toBlameRows() {
        double scale = getScale();
        Map<Stack, Map<HolderActivity, Double>> statesByStack = sumStatesByStack();
        List<Blame> rows = new ArrayList<>();
        for (Charge charge : charges) {
            Holder holder = charge.holder;
            Map<HolderActivity, Double> activities = charge.activities.isEmpty()
                    ? statesByStack.getOrDefault(
                            holder.stack, Map.of(new HolderActivity(holder.stack, HolderState.UNKNOWN, null), 1.0))
                    : charge.activities;
            double totalWeight = activities.values().stream()
                    .mapToDouble(Double::doubleValue)
                    .sum();
            activities.forEach((activity, weight) -> {
                double fraction = weight / totalWeight;
                rows.add(new Blame(
                        lock,
                        holder.identity,
                        holder.stack,
                        activity.stack,
                        holder.threadName,
                        activity.state,
                        activity.waitingFor,
                        fraction * scale * charge.nanos,
                        fraction * charge.holdNanos,
                        fraction * charge.observationCount));
            });
        }
        double unknownNanos = total.selectedNanos - scale * chargedNanos;
        // Less than a nanosecond is a rounding error.
        if (unknownNanos >= 1) {
            rows.add(new Blame(
                    lock,
                    WaitAggregate.UNKNOWN_INSTANCE,
                    Stack.EMPTY,
                    Stack.EMPTY,
                    "",
                    HolderState.UNKNOWN,
                    null,
                    unknownNanos,
                    Double.NaN,
                    0));
        }
        return rows;
    }

    /** Without the sampler's totals, the charges are assumed to be complete but for the handoff time. */
    private double getScale() {
        if (chargedNanos == 0) {
            return 0;
        }
        double scale = total.selectedNanos / Math.max(sampledNanos, chargedNanos);
        return occupancy == null || canScaleUp(occupancy.sampleCount()) ? scale : Math.min(1, scale);
    }

    /** A holder without samples is assumed to have been in the states of other threads that held from the same stack. */
    private Map<Stack, Map<HolderActivity, Double>> sumStatesByStack() {
        Map<Stack, Map<HolderActivity, Double>> states = new HashMap<>();
        for (Charge charge : charges) {
            Stack stack = charge.holder.stack;
            if (stack == Stack.EMPTY) {
                continue;
            }
            charge.activities.forEach((activity, weight) -> states.computeIfAbsent(stack, _ -> new LinkedHashMap<>())
                    .merge(new HolderActivity(stack, activity.state, activity.waitingFor), weight, Double::sum));
        }
        return states;
    }
}
