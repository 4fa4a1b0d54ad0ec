/** Converts a profile's rows to weighted paths and call trees, which the page and the exports share. */
@NullMarked
package dev.holdup.flamegraphs.tree;

import org.jspecify.annotations.NullMarked;
