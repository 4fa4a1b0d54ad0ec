package dev.holdup.programs.matrix;

/** What the long holder does while it holds the lock. */
public enum HolderActivity {
    RUNS,
    SLEEPS,
    WAITS_FOR_LOCK
}
