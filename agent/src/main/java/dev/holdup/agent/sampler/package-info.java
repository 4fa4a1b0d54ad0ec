/**
 * Reads, at each tick, which threads wait for the JDK's locks and monitors, and who owns those.
 *
 * <p>The sampler thread runs this code, except for the methods that say that a hook calls them.
 */
@NullMarked
package dev.holdup.agent.sampler;

import org.jspecify.annotations.NullMarked;
