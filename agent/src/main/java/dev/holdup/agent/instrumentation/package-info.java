/** Puts calls of the hooks into unchanged classes. */
@NullMarked
package dev.holdup.agent.instrumentation;

import org.jspecify.annotations.NullMarked;
