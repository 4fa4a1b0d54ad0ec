/**
 * Decides which lock each wait was for and who held it. It knows no file format.
 *
 * <p>{@link AggregatedInputAttributor} handles weighted stacks and counters. For timed inputs, {@link EventAttributor}
 * runs the steps in the subpackages for each process, and each step depends only on earlier ones:
 *
 * <ul>
 *   <li>for each batch: {@code stack}, {@code classify}, {@code table} and {@code join}. The single waits go to the
 *       collectors at this point.
 *   <li>at the end of the process: {@code naming}, {@code sample} and {@code blame}. {@code resource} refines the names
 *       and is one of the sources of blame.
 * </ul>
 */
@NullMarked
package dev.holdup.analyzer.attribution;

import org.jspecify.annotations.NullMarked;
