/** Writes one graph for other tools: collapsed stacks and pprof. */
@NullMarked
package dev.holdup.flamegraphs.export;

import org.jspecify.annotations.NullMarked;
