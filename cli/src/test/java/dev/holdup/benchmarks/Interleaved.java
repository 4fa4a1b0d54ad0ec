package dev.holdup.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.TDistribution;

/** Figures of several contenders, measured in rounds whose order alternates so that drift favours none. */
final class Interleaved {
    /** A mean with its 95% interval. */
    record Estimate(double mean, double low, double high) {
        static Estimate of(double[] values) {
            double mean = Arrays.stream(values).average().orElseThrow();
            double squares = Arrays.stream(values)
                    .map(value -> (value - mean) * (value - mean))
                    .sum();
            int freedom = values.length - 1;
            double margin = TDistribution.of(freedom).inverseCumulativeProbability(0.975)
                    * Math.sqrt(squares / freedom / values.length);
            return new Estimate(mean, mean - margin, mean + margin);
        }

        String format(String number, String unit) {
            return String.format(Locale.ROOT, number + "%s (" + number + " to " + number + ")", mean, unit, low, high);
        }
    }

    private final double[][] figures;

    private Interleaved(double[][] figures) {
        this.figures = figures;
    }

    static Interleaved run(int rounds, DoubleSupplier... contenders) {
        double[][] figures = new double[contenders.length][Math.max(2, Integer.getInteger("rounds", rounds))];
        for (int round = 0; round < figures[0].length; round++) {
            for (int turn = 0; turn < contenders.length; turn++) {
                int contender = round % 2 == 0 ? turn : contenders.length - 1 - turn;
                figures[contender][round] = contenders[contender].getAsDouble();
            }
        }
        return new Interleaved(figures);
    }

    /** The geometric mean of a ratio that is measured in one go. */
    static Estimate ratios(int rounds, DoubleSupplier ratio) {
        return run(rounds, ratio, () -> 1).ratio(0, 1);
    }

    double mean(int contender) {
        return Estimate.of(figures[contender]).mean();
    }

    /** The geometric mean of each round's ratio. */
    Estimate ratio(int over, int under) {
        Estimate log = Estimate.of(rounds().mapToDouble(i -> Math.log(figures[over][i] / figures[under][i]))
                .toArray());
        return new Estimate(Math.exp(log.mean()), Math.exp(log.low()), Math.exp(log.high()));
    }

    Estimate difference(int from, int less) {
        return Estimate.of(
                rounds().mapToDouble(i -> figures[from][i] - figures[less][i]).toArray());
    }

    private IntStream rounds() {
        return IntStream.range(0, figures[0].length);
    }

    static void print(String work, String peer, String figure, String target) {
        System.out.println("| " + String.join(" | ", work, peer, figure, target) + " |");
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the test class path.
    static String number(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
