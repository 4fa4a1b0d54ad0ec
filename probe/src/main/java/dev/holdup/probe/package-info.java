/** The API with which a lock reports its waits and holds. Start at {@link dev.holdup.probe.LockProbe}. */
@NullMarked
package dev.holdup.probe;

import org.jspecify.annotations.NullMarked;
