package dev.holdup.analyzer.report;

import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A table cell.
 *
 * @param value what the page sorts and draws by; null for text, and for unmeasured or infinite values
 */
public record Cell(@Nullable Double value, String text) {
    public static final Cell UNMEASURED = new Cell(null, Formats.UNMEASURED);

    public static Cell of(double value, DoubleFunction<String> format) {
        return Double.isNaN(value) ? UNMEASURED : new Cell(toFinite(value), format.apply(value));
    }

    /** JSON has no NaN and no infinity, so those become null. */
    public static @Nullable Double toFinite(double value) {
        return Double.isFinite(value) ? value : null;
    }

    public static Cell ofText(@Nullable String text) {
        return text == null ? UNMEASURED : new Cell(null, text);
    }
}
