package dev.holdup.recorder;

import java.io.IOException;

/** There is no recording, because the flags or the image of the command's JVM allow none. The command is not at fault. */
public final class UnrecordableJvmException extends IOException {
    private static final long serialVersionUID = 1;

    UnrecordableJvmException(String message) {
        super(message);
    }
}
