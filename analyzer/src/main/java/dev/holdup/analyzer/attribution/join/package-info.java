/** Step 4: matches samples, waits, holds and wake-ups by thread and time. Only it keeps events across batches. */
@NullMarked
package dev.holdup.analyzer.attribution.join;

import org.jspecify.annotations.NullMarked;
