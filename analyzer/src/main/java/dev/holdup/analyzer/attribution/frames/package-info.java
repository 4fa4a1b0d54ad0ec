/** Classifies a stack by its frames alone: its call site, the lock type that it waits for, and whether it is idle. */
@NullMarked
package dev.holdup.analyzer.attribution.frames;

import org.jspecify.annotations.NullMarked;
