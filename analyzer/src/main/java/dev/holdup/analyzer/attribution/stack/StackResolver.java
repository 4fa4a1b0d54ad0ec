package dev.holdup.analyzer.attribution.stack;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Removes Holdup's frames from the stacks of one input and locates their call sites, once for each distinct stack. */
public final class StackResolver {
    /** {@code dev.holdup.recorder} is the agent's package in recordings of release 0.1.0. */
    private static final Pattern HOLDUP_METHOD =
            Pattern.compile("dev\\.holdup\\.(probe|agent|recorder)\\..*|java\\.lang\\.HoldupBridge.*"
                    // One of async-profiler's signals can interrupt its handler of another.
                    + "|(WallClock|PerfEvents|CpuEngine)::signalHandler");

    private static final Pattern WAIT_HOOK = Pattern.compile(
            "probe\\.(Wait\\.|LockProbe\\.waitTo)|HoldupBridge\\.(onLoopStep|onSpinHint|loopStep|loneSpin)");

    private final StackTable stackTable;
    private final StackClassifier classifier;
    private final IdentityHashMap<Stack, ProgramStack> programStacks = new IdentityHashMap<>();
    private final IdentityHashMap<Stack, Stack> stacksWithCallSite = new IdentityHashMap<>();
    private final Map<String, ProgramStack.Hook> hooksByMethod = new HashMap<>();
    private final Set<String> probeClasses = new HashSet<>();
    private final Map<String, Boolean> probeMethods = new HashMap<>();

    public StackResolver(StackTable stackTable, StackClassifier classifier) {
        this.stackTable = stackTable;
        this.classifier = classifier;
    }

    /** Makes a class that uses the probe API, with its nested classes, part of the lock implementation from now on. */
    public void addProbeClass(String className) {
        if (!className.isEmpty() && probeClasses.add(className)) {
            probeMethods.clear();
        }
    }

    public boolean isProbeClass(String className) {
        return probeClasses.contains(className);
    }

    /** Removes Holdup's frames and their callees, unless they called back into the program. */
    public ProgramStack removeHoldupFrames(Stack recorded) {
        return programStacks.computeIfAbsent(recorded, this::computeProgramStack);
    }

    public Stack locateCallSite(Stack recorded) {
        return locateCallSite(removeHoldupFrames(recorded));
    }

    /** Returns the stack with its call site at the innermost frame outside the lock's implementation. */
    public Stack locateCallSite(ProgramStack stack) {
        return stacksWithCallSite.computeIfAbsent(stack.interned(), _ -> locateCallSite(stack.frames()));
    }

    public Stack locateCallSite(List<Frame> frames) {
        return stackTable.internStack(frames, findCallSiteIndex(frames));
    }

    public Stack internAtTopFrame(List<Frame> frames) {
        return stackTable.internStack(frames, 0);
    }

    public Stack moveCallSite(Stack stack, int callSiteIndex) {
        return stack.callSiteIndex() == callSiteIndex ? stack : stackTable.internStack(stack.frames(), callSiteIndex);
    }

    public int findCallSiteIndex(List<Frame> frames) {
        return skipCallSites(frames, classifier.findCallSiteIndex(frames), this::isProbeFrame);
    }

    /** Returns the call site among the frames from {@code startIndex} outwards. */
    public int findCallSiteIndex(List<Frame> frames, int startIndex) {
        return startIndex + classifier.findCallSiteIndex(frames.subList(startIndex, frames.size()));
    }

    /** Moves a call site outwards while its frame is {@code skipped}. */
    int skipCallSites(List<Frame> frames, int callSiteIndex, Predicate<Frame> skipped) {
        int index = callSiteIndex;
        while (index < frames.size() && skipped.test(frames.get(index))) {
            // The classifier walks the whole stack. Calling it for each skipped frame would be quadratic.
            int lastSkipped = index;
            for (int i = index + 1; i < frames.size(); i++) {
                Frame frame = frames.get(i);
                if (skipped.test(frame)) {
                    lastSkipped = i;
                } else if (isProgramFrame(frame)) {
                    break;
                }
            }
            index = findCallSiteIndex(frames, lastSkipped + 1);
        }
        return index;
    }

    /** Whether a frame is Java code outside the JDK and the known locks. */
    public boolean isProgramFrame(Frame frame) {
        return frame.kind() == Frame.Kind.JAVA && !classifier.isImplementationFrame(frame);
    }

    /** Whether a frame is a program frame that is not generated. */
    public boolean isSourceFrame(Frame frame) {
        return isProgramFrame(frame) && !ApplicationPackages.isGenerated(frame);
    }

    /** Returns the stack whose call site is the first of {@code frames}. */
    public Stack intern(List<Frame> frames) {
        return stackTable.internStack(frames, 0);
    }

    private ProgramStack computeProgramStack(Stack recorded) {
        List<Frame> frames = recorded.frames();
        if (frames.stream().allMatch(frame -> getHook(frame) == ProgramStack.Hook.NONE)) {
            return new ProgramStack(recorded, ProgramStack.Hook.NONE);
        }
        List<Frame> retained = new ArrayList<>();
        ProgramStack.Hook topHook = ProgramStack.Hook.NONE;
        boolean isInProgram = false;
        for (Frame frame : frames) {
            ProgramStack.Hook hook = getHook(frame);
            if (hook == ProgramStack.Hook.NONE) {
                retained.add(frame);
                isInProgram = isInProgram || isProgramFrame(frame);
            } else if (!isInProgram) {
                retained.clear();
                topHook = topHook == ProgramStack.Hook.WAIT ? topHook : hook;
            }
        }
        return new ProgramStack(stackTable.internStack(retained, 0), topHook);
    }

    private ProgramStack.Hook getHook(Frame frame) {
        return hooksByMethod.computeIfAbsent(frame.method(), method -> {
            if (!HOLDUP_METHOD.matcher(method).matches()) {
                return ProgramStack.Hook.NONE;
            }
            return WAIT_HOOK.matcher(method).find() ? ProgramStack.Hook.WAIT : ProgramStack.Hook.OTHER;
        });
    }

    private boolean isProbeFrame(Frame frame) {
        return !probeClasses.isEmpty() && probeMethods.computeIfAbsent(frame.method(), this::isInProbeClass);
    }

    private boolean isInProbeClass(String method) {
        for (int end = method.lastIndexOf('.'); end > 0; end = method.lastIndexOf('$', end - 1)) {
            if (probeClasses.contains(method.substring(0, end))) {
                return true;
            }
        }
        return false;
    }
}
