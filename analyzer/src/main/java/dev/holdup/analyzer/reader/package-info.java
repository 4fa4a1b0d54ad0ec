/** Opens and decompresses inputs. A reader knows one format; it never names a lock or attributes blame. */
@NullMarked
package dev.holdup.analyzer.reader;

import org.jspecify.annotations.NullMarked;
