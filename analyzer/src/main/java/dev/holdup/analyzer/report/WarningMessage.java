package dev.holdup.analyzer.report;

import dev.holdup.analyzer.compare.ComparisonWarning;
import dev.holdup.analyzer.model.Warning;
import java.util.function.UnaryOperator;

/** A formatted warning, as JSON and the page show it. */
public record WarningMessage(String code, String message) {
    public static WarningMessage of(Warning warning, UnaryOperator<String> fileName) {
        return new WarningMessage(warning.code(), WarningText.format(warning, fileName));
    }

    public static WarningMessage of(ComparisonWarning warning, UnaryOperator<String> fileName) {
        return new WarningMessage(warning.code(), ComparisonWarningText.format(warning, fileName));
    }
}
