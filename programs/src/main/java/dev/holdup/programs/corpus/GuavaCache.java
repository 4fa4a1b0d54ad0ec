package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.time.Duration;

/** Threads wait for the one that loads an expired entry of Guava's cache. */
final class GuavaCache implements Workload {
    private final LoadingCache<Boolean, String> rates = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofMillis(5))
            .build(CacheLoader.from(GuavaCache::loadRate));

    @Override
    public void handleRequest(boolean isSlow) {
        rates.getUnchecked(isSlow);
    }

    private static String loadRate(boolean isRemote) {
        if (isRemote) {
            fetchRate();
        }
        return "1.1";
    }

    @SlowMethod
    private static void fetchRate() {
        sleepUninterruptibly(DELAY);
    }
}
