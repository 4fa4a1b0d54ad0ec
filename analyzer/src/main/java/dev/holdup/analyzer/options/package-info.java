/** The options that select and interpret the inputs. Every stage may read them. */
@NullMarked
package dev.holdup.analyzer.options;

import org.jspecify.annotations.NullMarked;
