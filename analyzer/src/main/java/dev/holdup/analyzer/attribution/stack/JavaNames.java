package dev.holdup.analyzer.attribution.stack;

/** Splits the qualified names of classes and methods. */
public final class JavaNames {
    private JavaNames() {}

    /** Returns {@code Journal} for {@code com.acme.Journal}, and {@code append} for its method. */
    public static String getSimpleName(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** Returns the class of a method, or the package of a class. */
    public static String getQualifier(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    /** Returns {@code Gate} for {@code com.acme.Journal$Gate}. An anonymous class keeps its enclosing class's name. */
    public static String getInnermostName(String className) {
        return getSimpleName(className).replaceFirst(".+\\$(?=\\p{L})", "");
    }

    /** Returns {@code com.acme.Journal} for {@code com.acme.Journal$Gate}. */
    public static String getTopLevelClass(String className) {
        int separator = className.indexOf('$', className.lastIndexOf('.') + 2);
        return separator < 0 ? className : className.substring(0, separator);
    }
}
