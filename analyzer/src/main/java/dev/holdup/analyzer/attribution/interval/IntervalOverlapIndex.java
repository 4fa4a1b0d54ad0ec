package dev.holdup.analyzer.attribution.interval;

/** Sums the weights of the intervals that contain a time, such as the threads that wait for one monitor. */
public final class IntervalOverlapIndex {
    private final SortedTimestamps starts;
    private final SortedTimestamps ends;
    private final double[] startedWeights;
    private final double[] endedWeights;

    public IntervalOverlapIndex(IntervalList<?> intervals) {
        int[] startOrder = intervals.orderByStart();
        int[] endOrder = intervals.orderByEnd();
        starts = new SortedTimestamps(startOrder, intervals::getStart);
        ends = new SortedTimestamps(endOrder, intervals::getEnd);
        startedWeights = computePrefixSums(intervals, startOrder);
        endedWeights = computePrefixSums(intervals, endOrder);
    }

    /** An interval contains its start and not its end. */
    public double getWeightAt(long time) {
        int startedCount = starts.countUpTo(time);
        int endedCount = ends.countUpTo(time);
        return startedCount == endedCount ? 0 : startedWeights[startedCount] - endedWeights[endedCount];
    }

    private static double[] computePrefixSums(IntervalList<?> intervals, int[] order) {
        double[] sums = new double[order.length + 1];
        for (int i = 0; i < order.length; i++) {
            sums[i + 1] = sums[i] + intervals.getWeight(order[i]);
        }
        return sums;
    }
}
