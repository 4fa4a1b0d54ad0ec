package dev.holdup.analyzer.model;

import java.util.regex.Pattern;

/** Removes the parts of Java class and method names that differ from one run to the next. */
public final class MethodNames {
    /** The serial number, the address or both that the JVM appends to the class of a lambda. */
    private static final Pattern LAMBDA_SUFFIX =
            Pattern.compile("(?<=\\$\\$Lambda)(?:\\$\\d++)?(?:[+/.](?:0x\\p{XDigit}++|\\d\\p{XDigit}*+))*+");

    /** The numbers that javac, kotlinc and scalac give to lambda methods, which shift when a lambda is added. */
    private static final Pattern LAMBDA_NUMBER =
            Pattern.compile("(\\.lambda\\$[^.]*|\\$lambda|\\$anonfun\\$[^.]*)[$-]\\d+$");

    private MethodNames() {}

    /** Converts {@code Journal$$Lambda$7/0x08.run} to {@code Journal$$Lambda.run}, and a class name likewise. */
    public static String stripLambdaSuffix(String name) {
        return isLambdaClass(name) ? LAMBDA_SUFFIX.matcher(name).replaceAll("") : name;
    }

    /** Converts {@code Journal.lambda$append$0} to {@code Journal.lambda$append}, which is stable across builds. */
    public static String stripLambdaNumber(String method) {
        return LAMBDA_NUMBER.matcher(stripLambdaSuffix(method)).replaceAll("$1");
    }

    /** Whether {@code name} is the class that the JVM generates for a lambda, or one of its methods. */
    public static boolean isLambdaClass(String name) {
        return name.contains("$$Lambda");
    }
}
