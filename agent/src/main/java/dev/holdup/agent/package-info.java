/** Runs in the recorded JVM: starts JFR, the stack sampler and the probes, and keeps their output in a spool. */
@NullMarked
package dev.holdup.agent;

import org.jspecify.annotations.NullMarked;
