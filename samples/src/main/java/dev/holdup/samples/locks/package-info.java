/**
 * Patched and unpatched locks, modeled on PostgreSQL's, that use only the public probe API. Reports treat each frame in
 * this package as lock implementation, so a wait is attributed to the calling workload.
 */
@NullMarked
package dev.holdup.samples.locks;

import org.jspecify.annotations.NullMarked;
