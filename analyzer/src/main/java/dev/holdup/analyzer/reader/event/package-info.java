/**
 * The output of a reader of a timed format, in terms of no particular format.
 *
 * <p>A reader describes each process with a {@link ProcessInfo}, and then passes its events to an {@link EventSink} in
 * immutable {@link EventBatch}es. A batch stores the frequent events in primitive columns, grouped into one {@link
 * EventSeries} per distinct key, so a consumer resolves each key once and then loops over numbers. All times are
 * nanoseconds since the epoch.
 */
@NullMarked
package dev.holdup.analyzer.reader.event;

import org.jspecify.annotations.NullMarked;
