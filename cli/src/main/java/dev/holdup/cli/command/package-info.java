/** One class for each command, and the options that they share. No analysis lives here. */
@NullMarked
package dev.holdup.cli.command;

import org.jspecify.annotations.NullMarked;
