/** Writes the HTML page: its data as JSON, with the script that draws it. Its sources are in {@code web}. */
@NullMarked
package dev.holdup.flamegraphs.page;

import org.jspecify.annotations.NullMarked;
