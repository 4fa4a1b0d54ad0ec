package dev.holdup.agent.session;

/**
 * Plans how to sample the JDK's monitor events, from those that were just recorded. It is a token bucket: all events
 * are recorded while a burst lasts, and a reserve then eases the share down, so that a short, heavily contended run
 * does not fall at once to the lowest.
 *
 * <p>The counts come from the recording itself. {@code ThreadMXBean} knows nothing of virtual threads, and its waited
 * count mixes in parks and sleeps.
 */
final class MonitorSamplingPlanner {
    /**
     * Events of at least {@code threshold} nanoseconds are all recorded, and shorter ones during a {@code share} of the
     * time.
     */
    record Plan(double share, long threshold) {
        static final Plan ALL = new Plan(1, 0);
    }

    private static final double EVENTS_PER_SECOND = 1_000;
    private static final double BURST = 50_000;
    private static final double RESERVE = 25_000;
    private static final double RESERVE_SECONDS = 5;
    /** A quiet period may be only the gap between two bursts, so the rate is remembered for about this long. */
    private static final double MEMORY_SECONDS = 5;
    /** The part of the allowance that may go to long events, and the least that is left for short ones. */
    private static final double MAX_SHARE = 0.5;
    /** About a millisecond. */
    private static final int LOWEST_THRESHOLD_BUCKET = 20;

    private double tokens = BURST + RESERVE;
    private double recentRate;

    /**
     * Plans the next interval of time.
     *
     * @param previous how the last interval was in fact sampled
     * @param counts its events, where those at index {@code i} took from 2^i to 2^(i+1) nanoseconds
     */
    Plan planNext(Plan previous, long[] counts, double seconds) {
        double[] rates = new double[counts.length];
        double rate = 0;
        tokens = Math.min(BURST + RESERVE, tokens + EVENTS_PER_SECOND * seconds);
        for (int i = 0; i < counts.length; i++) {
            // The deficit is kept, or a program that contends in bursts would start each with a full bucket.
            tokens = Math.max(-BURST, tokens - (double) counts[i]);
            boolean sampled = i < Long.SIZE - 1 && 1L << i < previous.threshold();
            rates[i] = (double) counts[i] / seconds / (sampled ? previous.share() : 1);
            rate += rates[i];
        }
        recentRate += (rate - recentRate) * Math.min(1, seconds / MEMORY_SECONDS);
        double allowed = Math.max(EVENTS_PER_SECOND * MAX_SHARE, EVENTS_PER_SECOND + tokens / RESERVE_SECONDS);
        boolean wasAll = previous.share() == 1;
        if (wasAll && (tokens > RESERVE || (tokens > 0 && rate <= allowed))) {
            return Plan.ALL;
        }
        int bucket = counts.length - 2;
        double longRate = 0;
        while (bucket > LOWEST_THRESHOLD_BUCKET && longRate + rates[bucket - 1] <= allowed * MAX_SHARE) {
            longRate += rates[--bucket];
        }
        double share = (allowed - longRate) / Math.max(1, Math.max(rate, recentRate) - longRate);
        return share >= 1 && tokens > 0 ? Plan.ALL : new Plan(Math.min(MAX_SHARE, share), 1L << bucket);
    }
}
