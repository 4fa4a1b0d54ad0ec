/**
 * Tests whether runs of one variant differ from runs of another. {@link RunFactory} reduces each profile to a run, and
 * {@link SweepAnalysis} compares them. The results are numbers and typed findings: no wording and no I/O.
 */
@NullMarked
package dev.holdup.analyzer.compare;

import org.jspecify.annotations.NullMarked;
