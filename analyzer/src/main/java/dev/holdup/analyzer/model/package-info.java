/** The immutable profile: the result of reading any input format, and the only data that outputs may depend on. */
@NullMarked
package dev.holdup.analyzer.model;

import org.jspecify.annotations.NullMarked;
