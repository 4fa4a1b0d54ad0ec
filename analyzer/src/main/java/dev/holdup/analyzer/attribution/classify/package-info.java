/** Step 2: decides from one event's stack and class what it waited for, and what that lock is called there. */
@NullMarked
package dev.holdup.analyzer.attribution.classify;

import org.jspecify.annotations.NullMarked;
