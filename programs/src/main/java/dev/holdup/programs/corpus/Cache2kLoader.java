package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import java.util.concurrent.TimeUnit;
import org.cache2k.Cache;
import org.cache2k.Cache2kBuilder;

/** Threads wait for the one that loads an expired entry of cache2k. */
final class Cache2kLoader implements Workload {
    private final Cache<Boolean, String> rates = Cache2kBuilder.of(Boolean.class, String.class)
            .expireAfterWrite(5, TimeUnit.MILLISECONDS)
            .timerLag(1, TimeUnit.MILLISECONDS)
            .loader(Cache2kLoader::loadRate)
            .build();

    @Override
    public void handleRequest(boolean isSlow) {
        rates.get(isSlow);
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
