/** Step 1: removes Holdup's frames from a recorded stack, and locates its call site and the program's packages. */
@NullMarked
package dev.holdup.analyzer.attribution.stack;

import org.jspecify.annotations.NullMarked;
