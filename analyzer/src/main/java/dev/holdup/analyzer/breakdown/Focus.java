package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Stack;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code --focus} pattern of a profile.
 *
 * @param method the outermost match of every sampled stack, or null if they match different methods
 */
public record Focus(String pattern, @Nullable Frame method) {
    /** Returns null if the profile has no focus. */
    public static @Nullable Focus of(Breakdown breakdown) {
        Pattern pattern = breakdown.profile().scope().focus();
        if (pattern == null) {
            return null;
        }
        Predicate<Frame> matcher = createMatcher(pattern);
        Map<String, Frame> methods = new HashMap<>();
        for (Stack stack : breakdown.samples().countsByStack().keySet()) {
            stack.frames().reversed().stream()
                    .filter(matcher)
                    .findFirst()
                    .ifPresent(frame -> methods.put(frame.method(), frame));
        }
        return new Focus(
                pattern.pattern(),
                methods.size() == 1 ? methods.values().iterator().next() : null);
    }

    /** Returns a predicate that evaluates {@code pattern} once per method. It is not thread-safe. */
    public static Predicate<Frame> createMatcher(Pattern pattern) {
        Map<String, Boolean> cache = new HashMap<>();
        return frame -> cache.computeIfAbsent(
                frame.method(), method -> pattern.matcher(method).find());
    }
}
