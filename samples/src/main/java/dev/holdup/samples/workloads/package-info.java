/**
 * Small models of the PostgreSQL components in which each contention problem was found. Their methods are the call
 * sites in a report, and a faulty lock violates an invariant of their shared data.
 */
@NullMarked
package dev.holdup.samples.workloads;

import org.jspecify.annotations.NullMarked;
