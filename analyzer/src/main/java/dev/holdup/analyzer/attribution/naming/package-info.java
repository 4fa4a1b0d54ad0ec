/** Step 5: decides which roles are the same lock, once all waits of the process are summed. */
@NullMarked
package dev.holdup.analyzer.attribution.naming;

import org.jspecify.annotations.NullMarked;
