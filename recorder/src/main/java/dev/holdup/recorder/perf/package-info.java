/** Profiles native programs with Linux perf, into {@code perf script} text. */
@NullMarked
package dev.holdup.recorder.perf;

import org.jspecify.annotations.NullMarked;
