/**
 * The entry points of the samples: {@link dev.holdup.samples.Catalog} lists them, and
 * {@link dev.holdup.samples.Main} runs one in its own JVM.
 */
@NullMarked
package dev.holdup.samples;

import org.jspecify.annotations.NullMarked;
