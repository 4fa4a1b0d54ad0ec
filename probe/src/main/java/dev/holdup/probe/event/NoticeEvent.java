package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** Something that the reader of the recording should be told, such as classes that could not be rewritten. */
@Name("holdup.Notice")
@Label("Notice")
@Description("A limit of this recording, shown as a warning")
@Category("Holdup")
@StackTrace(false)
public final class NoticeEvent extends Event {
    @Label("Code")
    @Description("A later notice replaces an earlier one with the same code")
    public @Nullable String code;

    @Label("Message")
    public @Nullable String message;

    public static void emit(String code, String message) {
        NoticeEvent event = new NoticeEvent();
        event.code = code;
        event.message = message;
        event.commit();
    }
}
