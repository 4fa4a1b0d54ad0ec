/**
 * Changes a command so that its JVMs are recorded. Holdup applies this to the user's command, and the agent to each
 * process that a recorded JVM starts.
 */
@NullMarked
package dev.holdup.agent.launch;

import org.jspecify.annotations.NullMarked;
