/**
 * Runs a command as a shell would: with the same argument bytes, environment, descriptors, signals and exit status.
 *
 * <p>{@code ProcessBuilder} cannot, because it re-encodes arguments and closes every descriptor above 2. This package
 * calls the C library instead, and takes the caller's state from {@code bin/holdup}.
 */
@NullMarked
package dev.holdup.recorder.process;

import org.jspecify.annotations.NullMarked;
