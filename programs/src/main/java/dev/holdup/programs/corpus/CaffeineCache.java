package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Objects;

/** Caffeine computes a value while it holds the monitor of a bin of its {@code ConcurrentHashMap}. */
final class CaffeineCache implements Workload {
    private final Cache<Boolean, String> profiles =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofMillis(5)).build();

    @Override
    public void handleRequest(boolean isSlow) {
        Objects.requireNonNull(profiles.get(isSlow, CaffeineCache::loadProfile));
    }

    private static String loadProfile(boolean isRemote) {
        if (isRemote) {
            fetchProfile();
        }
        return "profile";
    }

    @SlowMethod
    private static void fetchProfile() {
        sleepUninterruptibly(DELAY);
    }
}
