package dev.holdup.agent.instrumentation;

import dev.holdup.agent.bytecode.ControlFlowGraph;
import dev.holdup.agent.bytecode.Instructions;
import dev.holdup.agent.bytecode.OriginAnalysis;
import dev.holdup.agent.bytecode.WaitLoopFinder;
import dev.holdup.agent.naming.Site;
import dev.holdup.probe.event.SiteEvent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Rewrites one class file. */
final class ClassInstrumenter {
    private final ClassReader reader;
    private final InstrumentationScope scope;
    private final ClassFileScan scan;
    private final boolean alignLines;
    private final boolean isKnown;
    private final boolean mayContainWaitLoops;
    private final List<Site> sites = new ArrayList<>();
    private final List<Site> contendedSites = new ArrayList<>();

    /** {@code alignLines} is passed to {@link MonitorInstrumenter#instrument}. */
    ClassInstrumenter(byte[] bytes, InstrumentationScope scope, boolean alignLines) {
        this.alignLines = alignLines;
        reader = new ClassReader(bytes);
        this.scope = scope;
        scan = new ClassFileScan(reader);
        isKnown = KnownMethodInstrumenter.isKnownClass(reader.getClassName());
        mayContainWaitLoops = scope == InstrumentationScope.ALL && scan.mayContainWaitLoops;
    }

    private boolean mayChange() {
        return isKnown || mayContainWaitLoops || !scan.monitorMethods.isEmpty();
    }

    /** What the last {@link #instrument} found. */
    List<Site> getSites() {
        return sites;
    }

    /**
     * Returns the new class file, or null if it needs no hook. A method that hooks would put beyond the JIT gets none.
     *
     * @param contendedMethods the methods whose monitors get hooks, wherever this class enters them
     */
    byte @Nullable [] instrument(Set<String> contendedMethods) throws AnalyzerException {
        byte[] instrumented = mayChange() ? instrumentAllExcept(scan.hugeMethods) : null;
        for (Site site : sites) {
            if (site.role().equals(SiteEvent.MONITOR) && contendedMethods.contains(site.method())) {
                contendedSites.add(site);
            }
        }
        if (!contendedSites.isEmpty()) {
            instrumented = instrumentAllExcept(scan.hugeMethods);
        }
        if (instrumented == null || instrumented.length < ClassFileScan.HUGE_METHOD_BYTES) {
            return instrumented;
        }
        BitSet hugeMethods = new ClassFileScan(new ClassReader(instrumented)).hugeMethods;
        return hugeMethods.equals(scan.hugeMethods) ? instrumented : instrumentAllExcept(hugeMethods);
    }

    private byte @Nullable [] instrumentAllExcept(BitSet excludedMethods) throws AnalyzerException {
        sites.clear();
        ClassNode owner = parse();
        Set<String> pausing = mayContainWaitLoops ? findPausingMethods(owner) : Set.of();
        Map<Integer, MethodNode> changed = new HashMap<>();
        for (int i = 0; i < owner.methods.size(); i++) {
            if (!excludedMethods.get(i) && instrument(owner, owner.methods.get(i), pausing)) {
                changed.put(i, owner.methods.get(i));
            }
        }
        return changed.isEmpty() ? null : write(changed);
    }

    /** Decodes only the methods that may matter. The rest stay empty. */
    private ClassNode parse() {
        ClassNode owner = new ClassNode(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                boolean isRelevant = isKnown || mayContainWaitLoops || scan.monitorMethods.get(methods.size());
                MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
                return isRelevant ? method : null;
            }
        };
        reader.accept(owner, ClassReader.EXPAND_FRAMES);
        return owner;
    }

    /** Copies the unchanged methods byte for byte. */
    private byte[] write(Map<Integer, MethodNode> changed) {
        ClassWriter writer = new ClassWriter(reader, 0);
        ClassVisitor replacing = new ClassVisitor(Opcodes.ASM9, writer) {
            private int position;

            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                MethodNode replacement = changed.get(position++);
                if (replacement == null) {
                    return super.visitMethod(access, name, descriptor, signature, exceptions);
                }
                replacement.accept(writer);
                return null;
            }
        };
        reader.accept(replacing, 0);
        return writer.toByteArray();
    }

    /** The methods that only pause, such as a back-off, to which a spin loop leaves its hint. */
    private static Set<String> findPausingMethods(ClassNode owner) throws AnalyzerException {
        Set<String> pausing = new HashSet<>();
        for (MethodNode method : owner.methods) {
            boolean hasSpinHint = false;
            boolean hasOtherCalls = false;
            for (AbstractInsnNode insn : method.instructions) {
                hasSpinHint |= Instructions.isSpinHint(insn);
                hasOtherCalls |= insn instanceof MethodInsnNode call
                        && (Instructions.isCas(call) || !call.owner.startsWith("java/"));
            }
            if (hasSpinHint && !hasOtherCalls && !containsWaitLoop(owner, method)) {
                pausing.add(WaitLoopFinder.getMethodKey(owner.name, method.name, method.desc));
            }
        }
        return pausing;
    }

    private static boolean containsWaitLoop(ClassNode owner, MethodNode method) throws AnalyzerException {
        return !new WaitLoopFinder(new ControlFlowGraph(method), new OriginAnalysis(owner, method), Set.of())
                .find(true)
                .isEmpty();
    }

    private boolean instrument(ClassNode owner, MethodNode method, Set<String> pausing) throws AnalyzerException {
        boolean hasBlocks = false;
        boolean hasSteps = false;
        for (AbstractInsnNode insn : method.instructions) {
            if (insn.getOpcode() == Opcodes.JSR) {
                // Subroutines, from before Java 6, make control flow hard to follow and are never hot.
                return false;
            }
            hasBlocks |= insn.getOpcode() == Opcodes.MONITORENTER;
            hasSteps |= mayContainWaitLoops && insn instanceof MethodInsnNode call && isStep(call, pausing);
        }
        MethodEditor editor = new MethodEditor(owner, method);
        boolean isSynchronized = (method.access & Opcodes.ACC_SYNCHRONIZED) != 0 && method.instructions.size() > 0;
        // A known class's own compare-and-sets have been hooked by now, which leaves loops around casState.
        boolean isDone =
                (isKnown && new KnownMethodInstrumenter(owner, method, editor).instrument()) || editor.isChanged();
        if (!isDone && scope != InstrumentationScope.KNOWN_METHODS && (hasBlocks || hasSteps || isSynchronized)) {
            ControlFlowGraph flow = new ControlFlowGraph(method);
            MonitorInstrumenter monitors = new MonitorInstrumenter(owner, method, editor, sites, contendedSites);
            if (hasBlocks || hasSteps) {
                OriginAnalysis origins = new OriginAnalysis(owner, method);
                List<MonitorInstrumenter.Block> blocks = monitors.findBlocks(flow, origins);
                if (hasSteps) {
                    new LoopInstrumenter(owner, method, editor, flow, origins, pausing).instrument(sites);
                }
                monitors.instrument(blocks, alignLines);
            }
            if (isSynchronized) {
                monitors.instrumentSynchronizedMethod(flow);
            }
        }
        if (editor.isChanged()) {
            editor.finish();
        }
        return editor.isChanged();
    }

    /** The queue of a synchronizer is internal to the lock, and only its state word counts. */
    private boolean isStep(MethodInsnNode call, Set<String> pausing) {
        if (reader.getClassName().startsWith("java/util/concurrent/locks/")) {
            return Instructions.isStateCas(call);
        }
        return Instructions.isCas(call)
                || Instructions.isSpinHint(call)
                || Instructions.isTimedPark(call)
                || pausing.contains(WaitLoopFinder.getMethodKey(call.owner, call.name, call.desc));
    }
}
