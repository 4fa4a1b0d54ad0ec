package dev.holdup.samples;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * The arguments of one run of a sample, as validated by {@link Catalog#configureRun}.
 *
 * @param settings all settings of the sample, including defaults
 */
public record RunConfiguration(
        Sample sample,
        String variant,
        int threadCount,
        Duration warmup,
        Duration duration,
        Map<String, String> settings) {

    /** Returns the command-line arguments for {@link Main}. */
    public List<String> toArguments() {
        List<String> arguments = new ArrayList<>(List.of(
                sample.name(),
                variant,
                Integer.toString(threadCount),
                Long.toString(warmup.toMillis()),
                Long.toString(duration.toMillis())));
        settings.forEach((key, value) -> arguments.add(key + "=" + value));
        return arguments;
    }

    /** Returns the constant of {@code type} for the variant: {@code WAIT_FREE} for {@code wait-free}. */
    <E extends Enum<E>> E getVariant(Class<E> type) {
        return Enum.valueOf(type, variant.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    boolean getFlag(String key) {
        return getSetting(key).matches("on|true");
    }

    int getCount(String key) {
        return Integer.parseInt(getSetting(key));
    }

    double getRate(String key) {
        return Double.parseDouble(getSetting(key));
    }

    private String getSetting(String key) {
        return Objects.requireNonNull(settings.get(key), key);
    }
}
