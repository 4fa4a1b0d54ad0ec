package dev.holdup.cli.bench;

import dev.holdup.analyzer.compare.Sweep.Conditions;
import dev.holdup.analyzer.report.ComparisonLabels;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run that a plan calls for. Its components are fields of {@code bench.json}. */
public record Trial(
        String variant, @Nullable Integer threads, Map<String, String> settings, int round, boolean recorded) {

    Conditions conditions() {
        return new Conditions(threads, settings);
    }

    /** Such as {@code run 3 of spinlock at 4 threads}. */
    public String label() {
        return (recorded ? "run " : "unrecorded run ") + round + " of " + variant
                + ComparisonLabels.formatAt(conditions());
    }

    /** Fills in {@code {variant}}, {@code {run}}, {@code {threads}} and {@code {KEY}} for each setting. */
    String expandPlaceholders(String template) {
        String text = template.replace("{variant}", variant).replace("{run}", Integer.toString(round));
        text = threads == null ? text : text.replace("{threads}", threads.toString());
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            text = text.replace("{" + setting.getKey() + "}", setting.getValue());
        }
        return text;
    }
}
