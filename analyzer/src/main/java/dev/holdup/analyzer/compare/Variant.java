package dev.holdup.analyzer.compare;

import java.util.List;

/**
 * The runs of one variant under one set of conditions.
 *
 * @param unrecordedScores the scores of additional runs with recording off
 */
public record Variant(String name, Sweep.Conditions conditions, List<Run> runs, List<Double> unrecordedScores) {}
