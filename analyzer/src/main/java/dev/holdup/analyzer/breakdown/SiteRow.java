package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Phase;
import org.jspecify.annotations.Nullable;

/** The waits for one lock from one {@code callSite}, which is null if the stack has none. */
public record SiteRow(Lock lock, @Nullable Frame callSite, Phase phase, WaitSummary summary) implements SummaryRow {}
