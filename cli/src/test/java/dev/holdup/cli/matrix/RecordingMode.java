package dev.holdup.cli.matrix;

/** Whether {@code holdup record} starts the program, or attaches after the program's threads have started. */
enum RecordingMode {
    LAUNCH,
    ATTACH
}
