/** Runs in Holdup's own JVM: starts a program or attaches to one, stops the recording, and saves it. */
@NullMarked
package dev.holdup.recorder;

import org.jspecify.annotations.NullMarked;
