/**
 * Decodes JFR recordings by Holdup, the JDK and async-profiler into event batches. It applies each writer's sampling
 * weights and drops waits that two writers reported, but it names no lock.
 *
 * <p>{@link JfrReader} makes two passes, each parallel over chunks. The first collects each JVM's {@code
 * RecordingContext}: the rare events that determine how the frequent ones are interpreted. The second decodes the
 * batches, newest first.
 */
@NullMarked
package dev.holdup.analyzer.reader.jfr;

import org.jspecify.annotations.NullMarked;
