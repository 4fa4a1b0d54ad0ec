package dev.holdup.analyzer.model;

/** The lock operation during which a thread waited. A release that has to spin is a wait too. */
public enum Phase {
    ACQUIRE,
    RELEASE
}
