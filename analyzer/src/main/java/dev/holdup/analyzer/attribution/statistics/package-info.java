/** Lays an input's processes out in time, and counts their threads and operations. */
@NullMarked
package dev.holdup.analyzer.attribution.statistics;

import org.jspecify.annotations.NullMarked;
