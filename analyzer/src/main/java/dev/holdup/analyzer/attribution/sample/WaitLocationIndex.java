package dev.holdup.analyzer.attribution.sample;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.Stack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the lock with the most recorded wait time at a stack, for samples that are inside no recorded wait. */
public final class WaitLocationIndex {
    private final Map<Key, Map<AwaitedLock, Double>> scores = new HashMap<>();

    /** A lock, and whether the wait was to acquire it or to release it. */
    public record AwaitedLock(Lock lock, Phase phase) {}

    /** How a wait can be recognized in a sample's stack. */
    sealed interface Signature {
        /** The frames of a Java lock or loop of this kind. */
        record JavaLock(Lock.Kind kind) implements Signature {}

        record NativeLock() implements Signature {}

        /** The slow-path method of a probe-API lock. */
        record SlowPath(String method) implements Signature {}
    }

    private enum Precision {
        ALL_CALLERS,
        LINE,
        METHOD,
        ANY_STACK
    }

    private record Key(Signature signature, Precision precision, List<Frame> frames) {}

    void add(Signature signature, Stack stack, AwaitedLock lock, double score) {
        for (Key key : createKeys(signature, stack)) {
            scores.computeIfAbsent(key, _ -> new LinkedHashMap<>(2)).merge(lock, score, Double::sum);
        }
    }

    /** Returns the best lock at the most precise location that has one. */
    @Nullable
    AwaitedLock find(Signature signature, Stack stack) {
        for (Key key : scores.isEmpty() ? List.<Key>of() : createKeys(signature, stack)) {
            Map<AwaitedLock, Double> candidates = scores.get(key);
            if (candidates != null) {
                return Collections.max(candidates.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
            }
        }
        return null;
    }

    /** Returns the keys from the most precise to the least. A slow path alone is specific enough to identify a lock. */
    private static List<Key> createKeys(Signature signature, Stack stack) {
        List<Key> keys = new ArrayList<>();
        Frame callSite = stack.callSite();
        if (callSite != null) {
            keys.add(new Key(
                    signature,
                    Precision.ALL_CALLERS,
                    stack.frames().subList(stack.callSiteIndex(), stack.frames().size())));
            keys.add(new Key(signature, Precision.LINE, List.of(callSite)));
            keys.add(new Key(
                    signature,
                    Precision.METHOD,
                    List.of(new Frame(callSite.method(), Frame.NO_LINE, callSite.kind()))));
        }
        if (signature instanceof Signature.SlowPath) {
            keys.add(new Key(signature, Precision.ANY_STACK, List.of()));
        }
        return keys;
    }
}
