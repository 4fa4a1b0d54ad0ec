package dev.holdup.analyzer.report.document;

/** The width and color support of the destination of text. */
public record Screen(int columns, boolean color) {
    /** A file or a pipe. */
    public static final Screen NONE = new Screen(Integer.MAX_VALUE, false);

    /** Wraps {@code text}, which must be escaped already, in the ANSI codes of {@code tone}. */
    public String colorize(Tone tone, String text) {
        String code = switch (tone) {
            case PLAIN -> "";
            case STRONG -> "1";
            case FAINT -> "2";
            case GOOD -> "32";
            case BAD -> "1;31";
        };
        return color && !code.isEmpty() ? "\033[" + code + "m" + text + "\033[0m" : text;
    }
}
