package dev.holdup.analyzer.attribution;

import dev.holdup.analyzer.attribution.table.LockInstanceTable;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.RecordingWarning.VirtualThreadsPinned;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.Warning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The estimates and limits in the attribution of one input, summed over its processes. */
final class AttributionWarnings {
    double monitorSpinNanos;
    double blameSampleCount;
    boolean isJoinIncomplete;

    private final Map<@Nullable Frame, Double> pinnedNanosByCallSite = new LinkedHashMap<>();
    private final Set<String> pooledLockNames = new TreeSet<>();

    void addPinnedWait(Stack stack, double nanos) {
        pinnedNanosByCallSite.merge(stack.callSite(), nanos, Double::sum);
    }

    void addPooledLocks(List<Lock> locks) {
        locks.stream().filter(Lock::isContention).map(Lock::name).forEach(pooledLockNames::add);
    }

    List<Warning> toList(String fileName) {
        List<Warning> warnings = new ArrayList<>();
        if (!pinnedNanosByCallSite.isEmpty()) {
            warnings.add(new VirtualThreadsPinned(pinnedNanosByCallSite.entrySet().stream()
                    .map(site -> new VirtualThreadsPinned.Site(site.getKey(), site.getValue()))
                    .toList()));
        }
        if (monitorSpinNanos > 0) {
            warnings.add(new RecordingWarning.MonitorSpinEstimated(monitorSpinNanos));
        }
        if (blameSampleCount > 0) {
            warnings.add(new RecordingWarning.BlameEstimated(Math.round(blameSampleCount)));
        }
        if (!pooledLockNames.isEmpty()) {
            warnings.add(new RecordingWarning.InstancesPooled(
                    LockInstanceTable.MAX_INSTANCES_PER_ROLE, List.copyOf(pooledLockNames)));
        }
        if (isJoinIncomplete) {
            warnings.add(new RecordingWarning.JoinIncomplete(fileName));
        }
        return warnings;
    }
}
