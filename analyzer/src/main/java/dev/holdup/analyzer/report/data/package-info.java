/** Writes reports and comparisons as JSON and CSV. Only this package loads the JSON and CSV libraries. */
@NullMarked
package dev.holdup.analyzer.report.data;

import org.jspecify.annotations.NullMarked;
