package dev.holdup.probe.runtime;

import dev.holdup.probe.event.NoticeEvent;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts errors inside Holdup's own code, which must not reach the program, and reports them as a notice. */
public final class FailureCounter {
    public static final String NOTICE_CODE = "internal-errors";

    private final AtomicLong count = new AtomicLong();

    /** Only the type is kept: a message or stack can refer to the program's data and classes. */
    private volatile @Nullable Class<?> lastType;

    private long reportedCount;

    /** Allocates nothing, so that it works after an {@code OutOfMemoryError}. */
    public void add(Throwable failure) {
        add(failure, 1);
    }

    public void add(Throwable lastFailure, long failureCount) {
        lastType = lastFailure.getClass();
        count.addAndGet(failureCount);
    }

    /** Commits a notice if the count has grown or a chunk ends. One thread at a time calls it. */
    void report(EventSink sink, boolean isChunkEnd) {
        long total = count.get();
        Class<?> type = lastType;
        if (type != null && total > (isChunkEnd ? 0 : reportedCount)) {
            NoticeEvent event = new NoticeEvent();
            event.code = NOTICE_CODE;
            event.message = "Holdup's hooks or sampler failed " + (total == 1 ? "once" : total + " times")
                    + ", most recently with " + type.getName() + ". Waits and holders at those moments are missing.";
            sink.commit(event);
            reportedCount = total;
        }
    }
}
