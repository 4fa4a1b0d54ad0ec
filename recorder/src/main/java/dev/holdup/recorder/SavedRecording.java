package dev.holdup.recorder;

import dev.holdup.agent.spool.Notice;
import java.nio.file.Path;
import java.util.List;

/** A recording on disk, with the notices that say what it lacks. */
public record SavedRecording(Path file, int jvmCount, List<Notice> notices) {}
