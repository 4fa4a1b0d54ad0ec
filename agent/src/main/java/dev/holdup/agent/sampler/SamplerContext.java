package dev.holdup.agent.sampler;

import dev.holdup.agent.naming.HoldSiteIndex;
import dev.holdup.agent.naming.SiteDiscovery;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.StackTable;
import java.util.function.Consumer;

/**
 * The services that the sampler's classes share.
 *
 * @param hookRequests receives a frame that enters a monitor whose holds are too short to sample
 */
record SamplerContext(
        ProbeRuntime runtime,
        StackTable stacks,
        ThreadInspector inspector,
        ThreadDirectory threads,
        SiteDiscovery discovery,
        HoldSiteIndex holdSites,
        Consumer<StackTraceElement> hookRequests) {}
