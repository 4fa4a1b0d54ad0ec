/** The life cycle of one recording: starts JFR, async-profiler and the instrumentation, and writes their output to a spool. */
@NullMarked
package dev.holdup.agent.session;

import org.jspecify.annotations.NullMarked;
