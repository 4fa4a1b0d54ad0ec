/** The entry point of the holdup command. */
@NullMarked
package dev.holdup.cli;

import org.jspecify.annotations.NullMarked;
