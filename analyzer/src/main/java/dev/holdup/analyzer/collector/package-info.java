/**
 * Receives the output of attribution. Single waits go to each {@link WaitCollector}. Values that exist only as sums,
 * such as blame and samples, go directly to the {@link ProfileBuilder}.
 */
@NullMarked
package dev.holdup.analyzer.collector;

import org.jspecify.annotations.NullMarked;
