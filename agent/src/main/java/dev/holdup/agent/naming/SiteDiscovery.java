package dev.holdup.agent.naming;

import java.lang.StackWalker.StackFrame;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Learns about call sites from the stacks of a few waits and holds. Only contended code is ever read. */
public final class SiteDiscovery {
    /** A walk costs the waiting thread about 20 microseconds. */
    private static final int MAX_WALKS_PER_SECOND = 100;

    /** In each period a lock gets this many walks, and then ever fewer, which in time finds its rarer sites. */
    private static final int GUARANTEED_WALKS = 2;

    /** A period is a second at first. Later most sites are known, and a walk seldom finds a new one. */
    private static final int INITIAL_SECONDS = 10;

    private static final int STEADY_PERIOD_SECONDS = 10;
    private static final long LONG_WAIT_NANOS = 1_000_000;
    private static final int MAX_FRAMES = 24;
    private static final int MAX_STACKS = 20_000;

    /** No analysis looks beyond this many of the program's frames. */
    private static final int RELEVANT_PROGRAM_FRAMES = 4;

    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** What to find in a stack. */
    public enum Goal {
        LOCK_NAME,
        HOLD_SITE,
        CAS_LOOP,
        SPIN_LOOP
    }

    /**
     * The analysis of one stack.
     *
     * @param key the lock's identity hash, or a number that distinguishes the site
     * @param site for a standalone step: its method, a space, and the name of the variable that it changes
     */
    public record Request(
            Goal goal,
            int key,
            @Nullable Class<?> lockClass,
            @Nullable String site) {}

    /** A class, because a lambda would be linked inside the program's lock. Finding lines is costly, so it is deferred. */
    private final class StackWalk implements BackgroundExecutor.Task {
        private final List<StackFrame> frames = WALKER.walk(
                all -> all.dropWhile(SiteDiscovery::isOwn).limit(MAX_FRAMES).toList());
        private final Request request;

        StackWalk(Request request) {
            this.request = request;
        }

        @Override
        public void run() throws AnalyzerException {
            analyze(frames.stream().map(CallerFrame::of).toList(), request);
        }
    }

    /** How often each key occurred in this period, by hash. Races and collisions only change which stacks are read. */
    private final int[] occurrences = new int[4096];

    /** The lock name, or an empty string, for each stack that has been analyzed. */
    private final Map<String, String> analyzedStacks = new HashMap<>();

    private final StackAnalyzer analyzer;
    private final HoldSiteIndex holdSites;
    private final BackgroundExecutor executor;
    private final AtomicInteger walkCount = new AtomicInteger();
    private int resetCount;

    public SiteDiscovery(SiteRegistry sites, HoldSiteIndex holdSites, BackgroundExecutor executor) {
        analyzer = new StackAnalyzer(sites);
        this.holdSites = holdSites;
        this.executor = executor;
        // Links the stream code now, and not inside one of the program's locks.
        executor.submit(new StackWalk(new Request(Goal.LOCK_NAME, 0, null, null)));
    }

    private static boolean isOwn(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        return type.getClassLoader() == SiteDiscovery.class.getClassLoader()
                || type.getName().equals("java.lang.HoldupBridge");
    }

    /**
     * Queues the current stack for analysis, if the rate allows. The caller suppresses the hooks meanwhile.
     *
     * @param durationNanos long waits have their own allowance, which a flood of short ones cannot use up
     */
    public void sampleCurrentStack(Request request, long durationNanos) {
        boolean isLong = durationNanos > LONG_WAIT_NANOS;
        int key = request.goal == Goal.HOLD_SITE ? request.key + 1 : request.key;
        int occurrence = ++occurrences[((isLong ? ~key : key) * 0x9E3779B1) >>> 20];
        if (walkCount.get() < (isLong ? 2 : 1) * MAX_WALKS_PER_SECOND
                && Long.remainderUnsigned((System.nanoTime() * 0x9E3779B97F4A7C15L) >>> 32, occurrence)
                        < GUARANTEED_WALKS) {
            walkCount.incrementAndGet();
            executor.submit(new StackWalk(request));
        }
    }

    /** Names the lock of a waiter whose stack the sampler took. */
    public void nameLock(Thread waiter, StackTraceElement[] frames, Object lock) {
        List<CallerFrame> stack = Arrays.stream(frames)
                .limit(MAX_FRAMES)
                .map(frame -> CallerFrame.of(frame, waiter))
                .toList();
        Request request = new Request(Goal.LOCK_NAME, System.identityHashCode(lock), lock.getClass(), null);
        executor.execute(() -> analyze(stack, request));
    }

    /** Starts the next second's allowance. */
    public void resetRateLimit() {
        walkCount.set(0);
        if (++resetCount < INITIAL_SECONDS || resetCount % STEADY_PERIOD_SECONDS == 0) {
            Arrays.fill(occurrences, 0);
        }
    }

    private void analyze(List<CallerFrame> stack, Request request) throws AnalyzerException {
        String stackKey = request.goal.name() + hashRelevantFrames(stack);
        if (!analyzedStacks.containsKey(stackKey) && analyzedStacks.size() < MAX_STACKS) {
            analyzedStacks.put(stackKey, "");
            analyzedStacks.put(stackKey, Objects.requireNonNullElse(analyzeNewStack(stack, request), ""));
        }
        String lockName = analyzedStacks.getOrDefault(stackKey, "");
        if (request.lockClass != null && !lockName.isEmpty()) {
            holdSites.setLockName(request.key, lockName);
        }
    }

    private @Nullable String analyzeNewStack(List<CallerFrame> stack, Request request) throws AnalyzerException {
        if (request.site != null) {
            String name = request.site.substring(request.site.lastIndexOf(' ') + 1);
            analyzer.findLoop(stack, request.goal == Goal.SPIN_LOOP, name.isEmpty() ? null : name);
            return null;
        }
        if (request.goal == Goal.HOLD_SITE) {
            stack.stream()
                    .filter(frame -> !frame.isJdk())
                    .limit(RELEVANT_PROGRAM_FRAMES)
                    .forEach(holdSites::requestAnalysis);
        }
        return analyzer.nameLock(stack, request.lockClass);
    }

    private static long hashRelevantFrames(List<CallerFrame> stack) {
        long hash = 0;
        int programFrameCount = 0;
        for (int i = 0; i < stack.size() && programFrameCount < RELEVANT_PROGRAM_FRAMES; i++) {
            CallerFrame frame = stack.get(i);
            programFrameCount += frame.isJdk() ? 0 : 1;
            hash = hash * 0x9E3779B97F4A7C15L + Objects.hash(frame.className(), frame.method(), frame.line());
        }
        return hash;
    }
}
