/**
 * The private directory to which a recording is written, and its assembly into one file. It is the only channel between
 * the agent and the CLI, so either process can be killed at any time.
 */
@NullMarked
package dev.holdup.agent.spool;

import org.jspecify.annotations.NullMarked;
