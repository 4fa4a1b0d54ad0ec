package dev.holdup.probe;

import dev.holdup.probe.event.OperationsEvent;
import dev.holdup.probe.runtime.EventSink;
import dev.holdup.probe.runtime.LockCounters;

/**
 * Marks the measured part of a run and counts the work done in it. A report then leaves out the warm-up before it, and
 * a comparison is per operation. One thread uses it, on behalf of all.
 *
 * <pre>{@code
 * Operations operations = Operations.start();
 * Thread.sleep(1000);
 * operations.completed(requestsInThatSecond);
 * }</pre>
 */
public final class Operations {
    private OperationsEvent event = new OperationsEvent();

    private Operations() {}

    /**
     * Starts measuring.
     *
     * @return where to report the work done from now on
     */
    public static Operations start() {
        Operations operations = new Operations();
        LockCounters.commitAll(EventSink.JFR);
        operations.event.begin();
        return operations;
    }

    /**
     * Reports work. Call it a few times a second, not for each operation. The last call ends the measured part.
     *
     * @param count the operations that all threads completed since the previous call, or since the start
     */
    public void completed(long count) {
        LockCounters.commitAll(EventSink.JFR);
        event.count = count;
        event.commit();
        event = new OperationsEvent();
        event.begin();
    }
}
