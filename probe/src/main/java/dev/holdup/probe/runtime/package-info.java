/**
 * What the probe API and the agent share: timing waits, bounding the event rate, and sampling contended locks. Not API.
 *
 * <p>Under the agent this code runs inside {@code java.util.concurrent}, on the program's threads. Code that those
 * threads run therefore takes no lock and links no lambda.
 */
@NullMarked
package dev.holdup.probe.runtime;

import org.jspecify.annotations.NullMarked;
