/** The JMH profiler {@code -prof holdup}. It runs the {@code holdup} command, and needs none of its libraries. */
@NullMarked
package dev.holdup.jmh;

import org.jspecify.annotations.NullMarked;
