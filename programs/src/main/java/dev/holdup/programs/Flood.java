package dev.holdup.programs;

import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** Fills a recording with 300 numbered events of 10 KB, over some four seconds. */
public final class Flood {
    public static final int EVENTS = 300;

    @Name("holdup.Filler")
    @StackTrace(false)
    static final class Filler extends Event {
        int number;
        String text;
    }

    private Flood() {}

    public static void main(String[] args) throws InterruptedException {
        for (int i = 1; i <= EVENTS; i++) {
            Filler filler = new Filler();
            filler.number = i;
            filler.text = "x".repeat(10_000);
            filler.commit();
            Thread.sleep(12);
        }
    }
}
