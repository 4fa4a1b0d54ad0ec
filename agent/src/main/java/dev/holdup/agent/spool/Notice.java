package dev.holdup.agent.spool;

/** A limitation of a recording. It is printed for the user, and stored in the file as a {@code holdup.Notice} event. */
public record Notice(String code, String message) {}
