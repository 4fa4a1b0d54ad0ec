package dev.holdup.agent.naming;

import dev.holdup.agent.bytecode.HoldRegion;
import dev.holdup.probe.event.SiteEvent;
import dev.holdup.probe.runtime.StackTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Finds, in the stack of a lock's owner, the frame that acquired the lock. */
public final class HoldSiteIndex {
    /** No frame, or more than one, can be shown to hold the lock. */
    public static final int UNKNOWN_DEPTH = -1;

    private static final int MAX_CLASSES = 10_000;
    private static final int MAX_LOCK_NAMES = 10_000;

    /** By class name, then by method name. */
    private final Map<String, Map<String, List<HoldRegion>>> regions = new ConcurrentHashMap<>();

    private final Set<String> requestedClasses = ConcurrentHashMap.newKeySet();
    private final Map<Integer, String> lockNames = new ConcurrentHashMap<>();
    private final SiteRegistry sites;
    private final BackgroundExecutor executor;

    public HoldSiteIndex(SiteRegistry sites, BackgroundExecutor executor) {
        this.sites = sites;
        this.executor = executor;
    }

    void setLockName(int lockId, String name) {
        if (lockNames.size() >= MAX_LOCK_NAMES) {
            lockNames.clear();
        }
        lockNames.put(lockId, name);
    }

    /**
     * Returns the index in {@code frames} of the frame that holds the lock, or {@link #UNKNOWN_DEPTH}. It never blocks:
     * classes that have not been analyzed are queued, and the depth is unknown until they have been.
     */
    public int findHolderDepth(StackTraceElement[] frames, Thread owner, int lockId) {
        String lockName = lockNames.get(lockId);
        int namedDepth = UNKNOWN_DEPTH;
        Set<Integer> possibleDepths = new HashSet<>();
        boolean isComplete = true;
        for (int depth = 0; depth < Math.min(frames.length, StackTable.MAX_FRAMES); depth++) {
            CallerFrame frame = CallerFrame.of(frames[depth], owner);
            isComplete &= requestAnalysis(frame);
            for (HoldRegion region : findRegions(frame)) {
                if (lockName == null || region.lockName() == null) {
                    possibleDepths.add(depth);
                } else if (lockName.equals(region.lockName())) {
                    // The outermost frame wins, since inner ones reenter the lock.
                    namedDepth = depth;
                }
            }
        }
        if (!isComplete) {
            return UNKNOWN_DEPTH;
        }
        return namedDepth == UNKNOWN_DEPTH && possibleDepths.size() == 1
                ? possibleDepths.iterator().next()
                : namedDepth;
    }

    private List<HoldRegion> findRegions(CallerFrame frame) {
        return regions.getOrDefault(frame.className(), Map.of()).getOrDefault(frame.method(), List.of()).stream()
                .filter(region -> region.lines().get(frame.line()))
                .toList();
    }

    /** Queues the analysis of a frame's class unless it has been queued, and returns whether it is finished. */
    boolean requestAnalysis(CallerFrame frame) {
        String className = frame.className();
        // The locks' own methods delegate to each other, and acquire on behalf of their callers.
        if (regions.containsKey(className) || className.startsWith("java.util.concurrent.locks.")) {
            return true;
        }
        if (requestedClasses.size() < MAX_CLASSES && requestedClasses.add(className)) {
            executor.execute(() -> regions.put(className, analyzeClass(frame)));
        }
        return false;
    }

    private Map<String, List<HoldRegion>> analyzeClass(CallerFrame frame) throws AnalyzerException {
        ClassNode owner = frame.readClass();
        if (owner == null) {
            return Map.of();
        }
        Map<String, List<HoldRegion>> byMethod = new HashMap<>();
        for (MethodNode method : owner.methods) {
            for (HoldRegion region : HoldRegion.findAll(owner, method)) {
                byMethod.computeIfAbsent(method.name, name -> new ArrayList<>()).add(region);
                String methodName = Site.getMethodName(owner, method);
                int lastLine = region.lines().length() - 1;
                sites.add(new Site(SiteEvent.HOLD, methodName, region.acquireLine(), lastLine, region.lockName()));
            }
        }
        return Map.copyOf(byMethod);
    }
}
