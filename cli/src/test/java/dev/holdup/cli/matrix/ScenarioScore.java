package dev.holdup.cli.matrix;

import dev.holdup.programs.matrix.GroundTruth;
import dev.holdup.programs.matrix.HolderActivity;
import dev.holdup.programs.matrix.ScenarioSource;
import dev.holdup.programs.matrix.ScenarioSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * A report compared with one scenario's ground truth. A share is a fraction of the same side's wait time.
 *
 * @param waitRatio the reported wait time divided by the true one
 * @param excessShare the largest amount by which a site's reported share exceeds its true share
 * @param holderRecall the fraction of the long holder's true share that is reported at the line of its acquisition
 * @param stateRecall the same, counting only blame in the true state
 */
record ScenarioScore(
        ScenarioSpec spec,
        GroundTruth truth,
        double waitRatio,
        double excessShare,
        double holderRecall,
        double stateRecall) {

    static ScenarioScore of(ScenarioSpec spec, GroundTruth truth, JsonNode report) {
        String methodPrefix = ScenarioSource.PACKAGE + '.' + spec.getClassName() + '.';
        List<JsonNode> locks = report.get("locks")
                .valueStream()
                .filter(lock -> !findSites(lock, methodPrefix).isEmpty())
                .toList();
        double waitNanos = locks.stream()
                .mapToDouble(lock -> sumField(findSites(lock, methodPrefix), "waitNanos"))
                .sum();
        // The minimum of 1 ns gives shares of 0 where the report has no row for the lock.
        double lockWaitNanos = Math.max(1, sumField(locks, "waitNanos"));
        Map<String, List<JsonNode>> holdersByMethod = locks.stream()
                .flatMap(lock -> lock.get("holders").valueStream())
                .filter(holder -> !holder.get("method").isNull())
                .collect(Collectors.groupingBy(holder -> holder.get("method").asString()));

        Map<String, Long> trueBlame = Map.of(
                methodPrefix + "holdLong", truth.longBlameNanos(), methodPrefix + "holdShort", truth.shortBlameNanos());
        double excessShare = holdersByMethod.entrySet().stream()
                .mapToDouble(entry -> sumField(entry.getValue(), "blameNanos") / lockWaitNanos
                        - (double) trueBlame.getOrDefault(entry.getKey(), 0L) / truth.waitNanos())
                .reduce(0, Math::max);

        int line = new ScenarioSource(spec).getLongAcquisitionLine();
        List<JsonNode> longHolders = holdersByMethod.getOrDefault(methodPrefix + "holdLong", List.of()).stream()
                .filter(holder -> holder.get("line").asInt(0) == line)
                .toList();
        double recallPerNano = truth.waitNanos() / lockWaitNanos / truth.longBlameNanos();
        return new ScenarioScore(
                spec,
                truth,
                waitNanos / truth.waitNanos(),
                excessShare,
                Math.min(1, sumField(longHolders, "blameNanos") * recallPerNano),
                computeStateRecall(spec.activity(), truth, longHolders, recallPerNano));
    }

    /**
     * Each state counts up to its true fraction. A program cannot tell timer latency from scheduling latency, so after
     * a sleep or a wait is due to end, both that state and runnable are true.
     */
    private static double computeStateRecall(
            HolderActivity activity, GroundTruth truth, List<JsonNode> longHolders, double recallPerNano) {
        double runnableFraction = (double) truth.longRunnableNanos() / truth.longBlameNanos();
        double activityRecall = switch (activity) {
            case RUNS -> Math.min(1 - runnableFraction, sumField(longHolders, "runningNanos") * recallPerNano);
            case SLEEPS -> sumField(longHolders, "offCpuNanos") * recallPerNano;
            case WAITS_FOR_LOCK -> sumField(longHolders, "waitingNanos") * recallPerNano;
        };
        double runnableNanos = sumField(longHolders, "runnableNanos") + sumField(longHolders, "gcPauseNanos");
        return Math.min(1, activityRecall + Math.min(runnableFraction, runnableNanos * recallPerNano));
    }

    private static List<JsonNode> findSites(JsonNode lock, String methodPrefix) {
        return lock.get("sites")
                .valueStream()
                .filter(site -> site.get("method").asString("").startsWith(methodPrefix))
                .toList();
    }

    private static double sumField(List<JsonNode> entries, String field) {
        return entries.stream()
                .mapToDouble(entry -> entry.path(field).asDouble(0))
                .sum();
    }

    boolean isWaitTimeAccurate() {
        return Math.abs(waitRatio - 1) <= 0.10;
    }

    boolean isBlameBounded() {
        return excessShare <= 0.10;
    }

    /** Whether the holds last 1 ms or more, so that the holder and its state must be found. */
    boolean isHolderRequired() {
        return spec.isEndless() || spec.holdMicros() >= 1000;
    }

    boolean isHolderFound() {
        return holderRecall >= 0.90;
    }

    boolean isStateFound() {
        return stateRecall >= 0.90;
    }

    boolean isAccurate() {
        return isWaitTimeAccurate() && isBlameBounded() && (!isHolderRequired() || isStateFound());
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s: wait %.0f%%, excess %.0f points, holder %.0f%%, state %.0f%%"
                        + " (truth: %.2f s, long %.0f%% of which %.0f%% runnable, short %.0f%%)",
                spec,
                100 * waitRatio,
                100 * excessShare,
                100 * holderRecall,
                100 * stateRecall,
                truth.waitNanos() / 1e9,
                100.0 * truth.longBlameNanos() / truth.waitNanos(),
                100.0 * truth.longRunnableNanos() / truth.longBlameNanos(),
                100.0 * truth.shortBlameNanos() / truth.waitNanos());
    }
}
