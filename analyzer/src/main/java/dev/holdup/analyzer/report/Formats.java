package dev.holdup.analyzer.report;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import java.io.File;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Formats numbers and names for display, identically in every locale. NaN is unmeasured. */
public final class Formats {
    public static final String UNMEASURED = "-";
    public static final String UNKNOWN = "(unknown)";

    /** The smallest fraction that does not round to 0.0%. */
    private static final double MIN_PERCENT = 0.0005;

    /** A fraction above this is 1 with a rounding error. */
    private static final double NEARLY_ONE = 1 - 1e-9;

    private static final String[] TIME_UNITS = {"ns", "µs", "ms", "s"};

    private Formats() {}

    /** Such as {@code 24.1 s}, {@code 312 ms} or {@code 80 ns}. */
    public static String formatDuration(double nanos) {
        if (!Double.isFinite(nanos)) {
            return UNMEASURED;
        }
        int unit = 0;
        double value = nanos;
        while (unit < TIME_UNITS.length - 1 && Math.abs(value) >= 999.5) {
            value /= 1000;
            unit++;
        }
        boolean isInteger = unit == 0 || Math.abs(value) >= 99.95;
        return (isInteger ? formatCount(value) : formatDecimal(value, 1)) + " " + TIME_UNITS[unit];
    }

    public static String formatValue(Measure measure, double value) {
        return measure.unit() == Measure.Unit.NANOSECONDS ? formatDuration(value) : formatCount(value);
    }

    /** The name of {@code constant} in outputs, such as {@code spin-delays} for {@code SPIN_DELAYS}. */
    public static String formatEnum(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The last element of {@code path}, for a page that should not reveal the directories of its author. */
    public static String formatFileName(String path) {
        return path.equals("-") ? "standard input" : new File(path).getName();
    }

    /** Lists the first {@code limit} names and counts the rest, such as {@code a, b and 3 more}. */
    public static String formatList(List<String> names, int limit) {
        return names.size() <= limit
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, limit)) + " and " + (names.size() - limit) + " more";
    }

    /** Rounded, such as {@code 41,902}. */
    public static String formatCount(double value) {
        if (!Double.isFinite(value)) {
            return UNMEASURED;
        }
        StringBuilder digits = new StringBuilder(formatDecimal(value, 0));
        int first = digits.charAt(0) == '-' ? 1 : 0;
        for (int i = digits.length() - 3; i > first; i -= 3) {
            digits.insert(i, ',');
        }
        return digits.toString();
    }

    public static String formatCount(long count, String noun) {
        return formatCount((double) count, noun);
    }

    /** Such as {@code 1 thread} or {@code 1,200 threads}. */
    public static String formatCount(double value, String noun) {
        String number = formatCount(value);
        return number + " " + noun + (number.equals("1") ? "" : "s");
    }

    /** A share from 0 to 1, such as {@code 77%}. Only exactly 0 and 1 give 0% and 100%. */
    public static String formatPercent(double share) {
        if (!Double.isFinite(share)) {
            return UNMEASURED;
        } else if (share > 0 && share < MIN_PERCENT) {
            return "<0.1%";
        } else if (share > 1 - MIN_PERCENT && share < NEARLY_ONE) {
            return ">99.9%";
        }
        boolean needsDecimal = (share > 0 && share < 0.0095) || (share >= 0.995 && share < NEARLY_ONE);
        return formatDecimal(100 * share, needsDecimal ? 1 : 0) + "%";
    }

    /** Like {@link #formatPercent}, but with a decimal below 10% and without an upper limit. */
    public static String formatPrecisePercent(double fraction) {
        if (fraction > 1) {
            return formatCount(100 * fraction) + "%";
        }
        return fraction >= 0.001 && fraction < 0.0995
                ? formatDecimal(100 * fraction, 1) + "%"
                : formatPercent(fraction);
    }

    /** A relative change with its sign, such as {@code -62%}. */
    public static String formatSignedPercent(double change) {
        double size = Math.abs(change);
        String sign = change < 0 ? "-" : change > 0 ? "+" : "";
        if (Double.isInfinite(change)) {
            return sign + "∞";
        }
        // After a sign, "<0.1%" and ">99.9%" would read as arrows.
        boolean isNearZero = size > 0 && size < MIN_PERCENT;
        return sign + (isNearZero ? "0.0%" : formatPrecisePercent(size < NEARLY_ONE ? Math.min(size, 0.999) : size));
    }

    /** A rate or ratio of any size: three significant digits, or all its integer digits. */
    public static String formatNumber(double value) {
        if (!Double.isFinite(value) || Math.abs(value) >= 100) {
            return formatCount(value);
        }
        return new BigDecimal(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** A small ratio with four decimal places, so that a column aligns. Only exactly 0 gives 0. */
    public static String formatRatio(double value) {
        if (!Double.isFinite(value)) {
            return UNMEASURED;
        }
        return value == 0 ? "0" : value < 0.00005 ? "<0.0001" : formatDecimal(value, 4);
    }

    /** With exactly {@code decimalPlaces} digits after the point. */
    public static String formatDecimal(double value, int decimalPlaces) {
        return new BigDecimal(value)
                .setScale(decimalPlaces, RoundingMode.HALF_UP)
                .toPlainString();
    }

    /** Such as {@code Journal.append:88}. */
    public static String formatCallSite(@Nullable Frame frame) {
        return frame == null ? UNKNOWN : frame.shortLocation();
    }

    /** Such as {@code Journal.lock (ReentrantLock)}. The type is omitted if the name contains it. */
    public static String formatLock(Lock lock) {
        return needsType(lock) ? lock.name() + " (" + lock.type() + ")" : lock.name();
    }

    static boolean needsType(Lock lock) {
        return !lock.type().isEmpty()
                && !lock.name().equals(lock.type())
                && !lock.name().startsWith(lock.type() + " ");
    }
}
