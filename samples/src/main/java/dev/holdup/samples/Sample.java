package dev.holdup.samples;

import dev.holdup.samples.workloads.Workload;
import java.util.List;
import java.util.function.Function;

/**
 * A contention problem and its fixes.
 *
 * @param variants starts with the unpatched variant
 */
public record Sample(
        String name,
        String description,
        List<String> variants,
        List<Setting> settings,
        Function<RunConfiguration, Workload> workloadFactory) {}
