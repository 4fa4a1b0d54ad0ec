/** The driver: it opens each input, and connects its reader to attribution and the collectors. */
@NullMarked
package dev.holdup.analyzer.load;

import org.jspecify.annotations.NullMarked;
