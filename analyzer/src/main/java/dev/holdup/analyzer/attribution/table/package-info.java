/** Step 3: sums each batch's series into rows, which grow with the distinct stacks and not with the events. */
@NullMarked
package dev.holdup.analyzer.attribution.table;

import org.jspecify.annotations.NullMarked;
