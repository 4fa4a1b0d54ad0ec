/**
 * The wording, columns and number formats that all outputs share. The subpackages and the HTML page lay them out:
 * {@code text} for people, through {@code document}, and {@code data} as JSON and CSV.
 */
@NullMarked
package dev.holdup.analyzer.report;

import org.jspecify.annotations.NullMarked;
