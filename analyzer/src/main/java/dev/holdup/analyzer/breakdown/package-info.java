/** Aggregates a profile into ranked rows and typed findings. It has no wording and does no I/O. */
@NullMarked
package dev.holdup.analyzer.breakdown;

import org.jspecify.annotations.NullMarked;
