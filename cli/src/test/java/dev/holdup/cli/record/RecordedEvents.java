package dev.holdup.cli.record;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** A recording as the JDK's own reader decodes it. */
record RecordedEvents(List<RecordedEvent> events) {
    static RecordedEvents read(Path file) throws IOException {
        return new RecordedEvents(RecordingFile.readAllEvents(file));
    }

    List<RecordedEvent> getEvents(String typeName) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals(typeName))
                .toList();
    }

    /** Returns the monitor waits in {@code Ending.post}. */
    List<RecordedEvent> getPostWaits() {
        return getEvents("jdk.JavaMonitorEnter").stream()
                .filter(event -> event.getStackTrace() != null
                        && event.getStackTrace()
                                .getFrames()
                                .getFirst()
                                .getMethod()
                                .getName()
                                .equals("post"))
                .toList();
    }

    List<String> getNoticeCodes() {
        return getEvents("holdup.Notice").stream()
                .map(event -> event.getString("code"))
                .toList();
    }
}
