/** Tells the recording what the code at a call site does, and what a person would call its lock. */
@NullMarked
package dev.holdup.agent.naming;

import org.jspecify.annotations.NullMarked;
