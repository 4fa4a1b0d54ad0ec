package dev.holdup.analyzer.options;

import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Stack;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Applies the patterns of a {@link Filter}, and matches each distinct name only once. It is not thread-safe. */
public final class FilterMatcher {
    private final Filter filter;
    private final Map<String, Boolean> focusMatches = new HashMap<>();
    private final Map<String, Boolean> excludeMatches = new HashMap<>();
    private final Map<String, Boolean> lockMatches = new HashMap<>();
    private final Map<String, Boolean> threadMatches = new HashMap<>();

    public FilterMatcher(Filter filter) {
        this.filter = filter;
    }

    public Filter filter() {
        return filter;
    }

    public boolean matchesWaiter(Stack stack, String thread) {
        return matchesThread(thread) && matchesStack(stack);
    }

    public boolean matchesStack(Stack stack) {
        Pattern focus = filter.focus();
        Pattern exclude = filter.exclude();
        return (focus == null || matchesAnyFrame(focus, focusMatches, stack))
                && (exclude == null || !matchesAnyFrame(exclude, excludeMatches, stack));
    }

    public boolean matchesThread(String name) {
        Pattern pattern = filter.thread();
        return pattern == null || matches(pattern, threadMatches, name);
    }

    /** A lock matches by its name or by its type. */
    public boolean matchesLock(@Nullable Lock lock) {
        Pattern pattern = filter.lock();
        return pattern == null
                || (lock != null
                        && (matches(pattern, lockMatches, lock.name()) || matches(pattern, lockMatches, lock.type())));
    }

    /** Whether no filter selects stacks or threads, so that values without either still describe the selection. */
    public boolean matchesAllWaiters() {
        return filter.focus() == null && filter.exclude() == null && filter.thread() == null;
    }

    /** Whether {@code --exclude} was given, and has matched no frame so far. */
    public boolean isExcludeUnmatched() {
        return filter.exclude() != null && !excludeMatches.containsValue(true);
    }

    private static boolean matchesAnyFrame(Pattern pattern, Map<String, Boolean> cache, Stack stack) {
        return stack.frames().stream().anyMatch(frame -> matches(pattern, cache, frame.method()));
    }

    private static boolean matches(Pattern pattern, Map<String, Boolean> cache, String name) {
        return cache.computeIfAbsent(name, _ -> pattern.matcher(name).find());
    }
}
