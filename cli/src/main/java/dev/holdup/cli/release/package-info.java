/** Programs that the build runs to generate parts of a release. */
@NullMarked
package dev.holdup.cli.release;

import org.jspecify.annotations.NullMarked;
