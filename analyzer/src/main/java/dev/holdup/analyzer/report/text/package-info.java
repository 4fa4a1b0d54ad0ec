/** Lays out reports and comparisons as documents, which render as text or Markdown. */
@NullMarked
package dev.holdup.analyzer.report.text;

import org.jspecify.annotations.NullMarked;
