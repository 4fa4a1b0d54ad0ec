package dev.holdup.programs;

/** For {@code -Djava.system.class.loader}. It lacks the method through which a JVM adds an agent's jar. */
public final class PlainSystemLoader extends ClassLoader {
    public PlainSystemLoader(ClassLoader parent) {
        super(parent);
    }
}
