package dev.holdup.agent.bytecode;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * The part of a method in which it holds a lock that it acquired by a call.
 *
 * @param lockName the field that the lock comes from, if the method shows it
 * @param lines every line at which the lock can be held, from the acquisition to the release
 */
public record HoldRegion(@Nullable String lockName, int acquireLine, BitSet lines) {
    /** Finds the regions of a method. */
    public static List<HoldRegion> findAll(ClassNode owner, MethodNode method) throws AnalyzerException {
        BitSet acquisitions = findCalls(method, Instructions::isAcquireName);
        if (acquisitions.isEmpty()) {
            return List.of();
        }
        ControlFlowGraph flow = new ControlFlowGraph(method);
        OriginAnalysis origins = new OriginAnalysis(owner, method);
        BitSet allReleases = findCalls(method, Instructions::isReleaseName);
        List<HoldRegion> regions = new ArrayList<>();
        for (int acquisition : acquisitions.stream().toArray()) {
            Origin lock = origins.getOperand(acquisition, 0);
            BitSet releases = new BitSet();
            allReleases.stream()
                    .filter(release -> lock.equals(origins.getOperand(release, 0)))
                    .forEach(releases::set);
            BitSet lines = new BitSet();
            lines.set(flow.getLine(acquisition));
            BitSet held = flow.findReachable(findHoldStart(flow, acquisition), releases);
            for (TryCatchBlockNode range : method.tryCatchBlocks) {
                // The handler of a try block that starts under the lock runs under it too.
                if (held.get(method.instructions.indexOf(range.start))) {
                    held.or(flow.findReachable(method.instructions.indexOf(range.handler), releases));
                }
            }
            held.stream()
                    .filter(index -> flow.getInstruction(index).getOpcode() >= 0)
                    .forEach(index -> lines.set(flow.getLine(index)));
            regions.add(new HoldRegion(lock.name(), flow.getLine(acquisition), lines));
        }
        return List.copyOf(regions);
    }

    /** A conditional acquisition holds the lock only on its branch of success. */
    private static int findHoldStart(ControlFlowGraph flow, int acquisition) {
        boolean isConditional = ((MethodInsnNode) flow.getInstruction(acquisition)).desc.endsWith("Z");
        ControlFlowGraph.Outcome outcome = isConditional ? flow.findOutcome(acquisition) : null;
        return outcome == null ? acquisition : outcome.success();
    }

    /** {@code readLock()} and {@code writeLock()} return an object where they only select a side of a lock. */
    private static BitSet findCalls(MethodNode method, Predicate<String> isMatchingName) {
        BitSet calls = new BitSet();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode call
                    && call.getOpcode() != Opcodes.INVOKESTATIC
                    && !call.desc.endsWith(";")
                    && isMatchingName.test(call.name)) {
                calls.set(method.instructions.indexOf(call));
            }
        }
        return calls;
    }
}
