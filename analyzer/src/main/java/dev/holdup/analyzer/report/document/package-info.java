/** Renders paragraphs and tables as text or Markdown. Text from an input is escaped in both. */
@NullMarked
package dev.holdup.analyzer.report.document;

import org.jspecify.annotations.NullMarked;
