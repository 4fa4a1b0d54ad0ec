package dev.holdup.probe.runtime;

import jdk.jfr.Event;

/** Receives finished events. */
@FunctionalInterface
public interface EventSink {
    EventSink JFR = Event::commit;

    void commit(Event event);
}
