package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import org.jspecify.annotations.Nullable;

/** The end of another thread's wait for a permit, a condition, a queue or a future. Its stack shows who provided that. */
@Name("holdup.Wakeup")
@Label("Wakeup")
@Description("The thread is about to unpark or signal another, which does not wait for a mutex")
@Category("Holdup")
public final class WakeupEvent extends Event {
    @Label("Waiter")
    public @Nullable Thread waiter;

    @Label("Weight")
    @Description("How many such wakeups the event stands for")
    public float weight;
}
