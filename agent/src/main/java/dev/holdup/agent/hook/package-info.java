/** What rewritten code calls. It runs inside the program's locks, so it takes none, and never throws. */
@NullMarked
package dev.holdup.agent.hook;

import org.jspecify.annotations.NullMarked;
