package dev.holdup.analyzer.model;

/**
 * One frame of a call stack.
 *
 * @param method such as {@code com.acme.Journal.append} or {@code s_lock}, with no signature and no part that differs
 *     from run to run
 * @param line the source line, or {@link #NO_LINE}
 */
public record Frame(String method, int line, Kind kind) {
    public static final int NO_LINE = 0;

    /** A Java method without its package, such as {@code Journal.append}; any other function unchanged. */
    public String shortMethod() {
        return kind == Kind.JAVA ? method.substring(method.lastIndexOf('.', method.lastIndexOf('.') - 1) + 1) : method;
    }

    /** The {@link #shortMethod} with its line, if known, such as {@code Journal.append:88}. */
    public String shortLocation() {
        return line > NO_LINE ? shortMethod() + ":" + line : shortMethod();
    }

    public Frame withoutLine() {
        return new Frame(method, NO_LINE, kind);
    }

    // Every frame of every stack is hashed, and a record's generated methods are slow until they are compiled.
    @Override
    public int hashCode() {
        return 31 * method.hashCode() + line;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Frame frame && line == frame.line && kind == frame.kind && method.equals(frame.method);
    }

    /** Where the code runs. {@code UNRESOLVED} is a frame without a symbol. */
    public enum Kind {
        JAVA,
        NATIVE,
        KERNEL,
        UNRESOLVED
    }
}
