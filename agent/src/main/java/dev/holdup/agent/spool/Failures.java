package dev.holdup.agent.spool;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Formats exceptions for one-line messages. */
public final class Failures {
    private Failures() {}

    /** Returns the cause as a clause. The message of several NIO exceptions is only a path. */
    public static String describe(Throwable failure) {
        if (failure instanceof FileSystemException e) {
            return e.getReason() != null
                    ? e.getReason()
                    : e instanceof NoSuchFileException ? "No such directory" : "Permission denied";
        }
        boolean hasUserMessage = failure instanceof IOException || failure instanceof IllegalArgumentException;
        return hasUserMessage && failure.getMessage() != null ? failure.getMessage() : failure.toString();
    }
}
