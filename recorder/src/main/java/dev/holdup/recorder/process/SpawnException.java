package dev.holdup.recorder.process;

import java.io.IOException;

/** A command could not be executed. */
public final class SpawnException extends IOException {
    private static final long serialVersionUID = 1;

    private static final int ENOENT = 2;
    private static final int E2BIG = 7;
    private static final int EACCES = 13;

    private final int errno;

    SpawnException(String program, int errno) {
        super("cannot run '" + program + "': "
                + switch (errno) {
                    case ENOENT -> "command not found";
                    case E2BIG -> "argument list too long";
                    case EACCES -> "permission denied";
                    default -> "errno " + errno;
                });
        this.errno = errno;
    }

    /** The status that POSIX prescribes for a shell in this case. */
    public int getExitCode() {
        return errno == ENOENT ? 127 : 126;
    }
}
