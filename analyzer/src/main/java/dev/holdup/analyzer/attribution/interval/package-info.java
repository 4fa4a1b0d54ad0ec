/** Lists and indexes of time intervals, in primitive arrays. */
@NullMarked
package dev.holdup.analyzer.attribution.interval;

import org.jspecify.annotations.NullMarked;
