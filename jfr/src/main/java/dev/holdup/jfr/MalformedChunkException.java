package dev.holdup.jfr;

/** A chunk violates the format. Other chunks of the file may be valid. The message is a clause, with no full stop. */
public final class MalformedChunkException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MalformedChunkException(String message) {
        super(message);
    }
}
