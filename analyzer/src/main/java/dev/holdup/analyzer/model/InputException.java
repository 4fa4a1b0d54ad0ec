package dev.holdup.analyzer.model;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Input or options that Holdup cannot use. The message is one line for the user, with the cause and the remedy. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Describes the failure of {@code action}, such as {@code "read app.jfr"}. Some causes have no message but a path. */
    public static InputException of(String action, IOException cause) {
        String reason;
        if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof NoSuchFileException) {
            reason = "no such file or directory";
        } else {
            reason = cause instanceof FileSystemException fileError ? fileError.getReason() : cause.getMessage();
        }
        return new InputException("Cannot " + action + ": " + (reason == null ? cause : reason) + ".", cause);
    }
}
