/** Makes the runs that a comparison needs, in a fair order, and keeps them in a directory that can be reopened. */
@NullMarked
package dev.holdup.cli.bench;

import org.jspecify.annotations.NullMarked;
