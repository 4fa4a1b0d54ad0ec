package dev.holdup.programs.corpus;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import java.util.concurrent.Executors;

/** Threads await Guava's futures, whose tasks queue behind slow ones in a small executor. */
final class GuavaExecutor implements Workload {
    private final ListeningExecutorService executor = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(2));

    @Override
    public void handleRequest(boolean isSlow) throws Exception {
        executor.submit(() -> createThumbnail(isSlow)).get();
    }

    private static void createThumbnail(boolean isLarge) {
        if (isLarge) {
            resizeImage();
        }
    }

    @SlowMethod
    private static void resizeImage() {
        sleepUninterruptibly(DELAY);
    }
}
