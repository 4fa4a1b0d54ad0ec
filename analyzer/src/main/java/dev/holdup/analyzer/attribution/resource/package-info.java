/** Separates resource waits from lock waits and idle waits by their behavior, and finds their holders. */
@NullMarked
package dev.holdup.analyzer.attribution.resource;

import org.jspecify.annotations.NullMarked;
