/**
 * Generates programs with one contended lock for each scenario. A program measures its own wait time and each holder's
 * blame with {@link System#nanoTime}, and uses no part of Holdup.
 */
@NullMarked
package dev.holdup.programs.matrix;

import org.jspecify.annotations.NullMarked;
