package dev.holdup.cli.command;

import java.util.Timer;
import java.util.TimerTask;

/** Shows on a terminal that work which turns out to be long is still going on. */
public final class Progress {
    private static final long TICK_MILLIS = 1000;

    private final Timer timer = new Timer("progress", true);
    private int seconds;
    private boolean done;

    private Progress() {}

    /** Work with a result. */
    public interface Work<T> {
        T run();
    }

    public static <T> T during(String label, Work<T> work) {
        if (!Terminal.hasProgress()) {
            return work.run();
        }
        Progress progress = new Progress();
        progress.start(label);
        try {
            return work.run();
        } finally {
            progress.stop();
        }
    }

    private void start(String label) {
        TimerTask tick = new TimerTask() {
            @Override
            public void run() {
                tick(label);
            }
        };
        timer.scheduleAtFixedRate(tick, TICK_MILLIS, TICK_MILLIS);
    }

    private synchronized void tick(String label) {
        seconds++;
        if (!done) {
            Terminal.progress(label + ", " + seconds + " s");
        }
    }

    private synchronized void stop() {
        done = true;
        timer.cancel();
        Terminal.progress("");
    }
}
