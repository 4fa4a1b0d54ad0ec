package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.compare.Sweep.Step;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A fit of Gunther's Universal Scalability Law to a sweep of thread counts: at N threads the throughput is
 * {@code λN / (1 + σ(N - 1) + κN(N - 1))}.
 *
 * @param contention σ, the serial fraction, which makes throughput level off
 * @param coherency κ, the cost of communication between each pair of threads, which makes it decline
 * @param peakThreads the thread count with the highest throughput; infinite if throughput never declines
 * @param peakLow the lower end of the 95% interval of {@code peakThreads}
 * @param peakHigh its upper end, which may be infinite
 */
public record ScalabilityFit(double contention, double coherency, double peakThreads, double peakLow, double peakHigh) {
    /** One more than the number of parameters, so that the law can fail to fit. */
    private static final int MIN_STEPS = 4;

    /** With fewer runs per step, resampling understates the uncertainty. */
    private static final int MIN_RUNS = 5;

    /** The law does not describe a curve if it misses a median by more than this fraction. */
    private static final double MAX_RELATIVE_ERROR = 0.15;

    private static final int RESAMPLE_COUNT = 1000;

    /** The law in its linear form: {@code N / throughput = a + b(N - 1) + cN(N - 1)}, with no negative coefficient. */
    private record Model(double a, double b, double c) {
        private static final int MAX_ITERATIONS = 100_000;
        private static final double TOLERANCE = 1e-9;

        static double[] getTerms(double threads) {
            return new double[] {1, threads - 1, threads * (threads - 1)};
        }

        /** Minimizes the squared relative errors by coordinate descent, which keeps each coefficient non-negative. */
        static Model fit(double[] threads, double[] throughputs) {
            double[][] terms = new double[threads.length][];
            Arrays.setAll(
                    terms,
                    i -> Arrays.stream(getTerms(threads[i]))
                            .map(term -> term * throughputs[i] / threads[i])
                            .toArray());
            double[] coefficients = new double[3];
            double[] residuals = new double[threads.length];
            Arrays.fill(residuals, 1);
            double largestStep = 1;
            for (int iteration = 0; iteration < MAX_ITERATIONS && largestStep > TOLERANCE; iteration++) {
                largestStep = 0;
                for (int k = 0; k < coefficients.length; k++) {
                    double gradient = 0;
                    double norm = 0;
                    for (int i = 0; i < terms.length; i++) {
                        gradient += terms[i][k] * residuals[i];
                        norm += terms[i][k] * terms[i][k];
                    }
                    double step = Math.max(-coefficients[k], gradient / norm);
                    coefficients[k] += step;
                    for (int i = 0; i < terms.length; i++) {
                        residuals[i] -= step * terms[i][k];
                    }
                    largestStep = Math.max(largestStep, Math.abs(step) * Math.sqrt(norm));
                }
            }
            return new Model(coefficients[0], coefficients[1], coefficients[2]);
        }

        double predictThroughput(double threads) {
            return threads / (a + b * (threads - 1) + c * threads * (threads - 1));
        }

        double computePeakThreads() {
            return a <= b ? 1 : Math.max(1, Math.sqrt((a - b) / c));
        }
    }

    /** Returns null if there are too few {@code steps} or runs, or if the law does not describe them. */
    static @Nullable ScalabilityFit of(List<Step> steps) {
        if (steps.size() < MIN_STEPS
                || steps.stream()
                        .anyMatch(step -> step.scores().size() < MIN_RUNS || Collections.min(step.scores()) <= 0)) {
            return null;
        }
        double[] threads = steps.stream()
                .mapToDouble(step -> Integer.parseInt(step.axisValue()))
                .toArray();
        double[] medians = steps.stream().mapToDouble(Step::median).toArray();
        Model model = Model.fit(threads, medians);
        boolean fits = IntStream.range(0, threads.length)
                .allMatch(i -> Math.abs(model.predictThroughput(threads[i]) / medians[i] - 1) <= MAX_RELATIVE_ERROR);
        if (!fits || model.a == 0) {
            return null;
        }
        // A fixed seed makes the result a function of the runs.
        Random random = new Random(0);
        double[] peaks = IntStream.range(0, RESAMPLE_COUNT)
                .mapToDouble(_ -> Model.fit(
                                threads,
                                steps.stream()
                                        .mapToDouble(step -> resampleMedian(step, random))
                                        .toArray())
                        .computePeakThreads())
                .sorted()
                .toArray();
        int tailCount = RESAMPLE_COUNT / 40;
        double peak = model.computePeakThreads();
        return new ScalabilityFit(
                model.b / model.a,
                model.c / model.a,
                peak,
                Math.min(peak, peaks[tailCount]),
                Math.max(peak, peaks[RESAMPLE_COUNT - 1 - tailCount]));
    }

    private static double resampleMedian(Step step, Random random) {
        List<Double> scores = step.scores();
        return RunValues.computeMedian(random.ints(scores.size(), 0, scores.size())
                .mapToObj(scores::get)
                .toList());
    }
}
