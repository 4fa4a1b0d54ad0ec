package dev.holdup.analyzer.options;

import java.time.Duration;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of the inputs that goes into a profile. A pattern may match anywhere in a name; null lets all through.
 *
 * @param focus keeps only stacks through a matching frame
 * @param exclude drops stacks through a matching frame
 */
public record Filter(
        @Nullable Pattern focus,
        @Nullable Pattern exclude,
        @Nullable Pattern lock,
        @Nullable Pattern thread,
        @Nullable TimeBound from,
        @Nullable TimeBound to) {
    public static final Filter ALL = new Filter(null, null, null, null, null, null);

    public boolean hasTimeRange() {
        return from != null || to != null;
    }

    /** The filters in force, as the user would type them, without the values of times. */
    public String describe() {
        StringJoiner words = new StringJoiner(" ");
        String[] flags = {"--focus", "--exclude", "--lock", "--thread", "--from", "--to"};
        Object[] values = {focus, exclude, lock, thread, from, to};
        for (int i = 0; i < flags.length; i++) {
            if (values[i] != null) {
                words.add(values[i] instanceof Pattern ? flags[i] + " '" + values[i] + "'" : flags[i]);
            }
        }
        return words.toString();
    }

    /** A point in an input's time. */
    public sealed interface TimeBound {
        /** This long after the input starts. */
        record AfterStart(Duration offset) implements TimeBound {}

        /** This long before the input ends. */
        record BeforeEnd(Duration offset) implements TimeBound {}

        /** A time of day. */
        record At(Instant instant) implements TimeBound {}
    }
}
