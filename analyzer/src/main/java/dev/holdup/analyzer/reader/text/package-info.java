/**
 * Reads the text formats: {@code perf script} output, collapsed stacks, {@code LWLOCK_STATS} and pgbench logs.
 * {@link dev.holdup.analyzer.reader.text.TextReader} detects the format and runs its parser. Stack files reach
 * gigabytes, so their parsers scan bytes and cache the result for repeated text.
 */
@NullMarked
package dev.holdup.analyzer.reader.text;

import org.jspecify.annotations.NullMarked;
