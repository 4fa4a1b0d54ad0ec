package dev.holdup.agent.bytecode;

import dev.holdup.agent.bytecode.ControlFlowGraph.Outcome;
import dev.holdup.agent.bytecode.ControlFlowGraph.Range;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the loops of a method that wait, and tells them from loops that work.
 *
 * <p>A compare-and-set is retried if failure leads back to it. One that expects a constant claims a flag, and a loop
 * may well try that once on each iteration and move on: it is retried only if success leaves the loop. So is any
 * other, unless the loop does nothing else. A spin hint is a wait
 * if the iterations that pass it read shared state and do nothing else.
 */
public final class WaitLoopFinder {
    private final ControlFlowGraph flow;
    private final OriginAnalysis origins;
    private final Set<String> pausingMethods;
    private final List<Outcome> casOutcomes = new ArrayList<>();

    /** A call of one of the pausing methods, each given as owner, name and descriptor, counts as a spin hint. */
    public WaitLoopFinder(ControlFlowGraph flow, OriginAnalysis origins, Set<String> pausingMethods) {
        this.flow = flow;
        this.origins = origins;
        this.pausingMethods = pausingMethods;
        for (int i = 0; i < flow.size(); i++) {
            Outcome outcome = Instructions.isCas(flow.getInstruction(i)) ? flow.findOutcome(i) : null;
            if (outcome != null) {
                casOutcomes.add(outcome);
            }
        }
    }

    /** How {@code pausingMethods} names a method. */
    public static String getMethodKey(String owner, String name, String descriptor) {
        return owner + '.' + name + descriptor;
    }

    /** The method's wait loops. Nested ones are one wait, so none overlap. */
    public List<WaitLoop> find(boolean includeSpins) {
        List<WaitLoop> loops = new ArrayList<>();
        for (int i = 0; i < flow.size(); i++) {
            if (Instructions.isCas(flow.getInstruction(i))) {
                merge(findRetryLoop(i, !origins.expectsConstant(i)), false, loops);
            } else if (includeSpins && isHint(flow.getInstruction(i))) {
                merge(findSpinLoop(i), true, loops);
            }
        }
        loops.replaceAll(loop -> loop.spins() && !hasWorkInHand(flow.size(), loop.instructions())
                ? new WaitLoop(loop.instructions(), WaitLoop.Kind.WATCH)
                : loop);
        for (int i = 0; includeSpins && i < flow.size(); i++) {
            BitSet polling = Instructions.isTimedPark(flow.getInstruction(i)) ? findSpinLoop(i) : new BitSet();
            // Without work in hand, the loop is a consumer's or a timer's.
            if (!polling.isEmpty()
                    && hasWorkInHand(polling.length(), polling)
                    && loops.stream().noneMatch(loop -> loop.instructions().intersects(polling))) {
                loops.add(new WaitLoop(polling, WaitLoop.Kind.POLL));
            }
        }
        return loops;
    }

    /** Whether an instruction before {@code endIndex} makes a claim, or {@code loop} offers an object. */
    private boolean hasWorkInHand(int endIndex, BitSet loop) {
        for (int i = 0; i < endIndex; i++) {
            AbstractInsnNode insn = flow.getInstruction(i);
            if (Instructions.isClaim(insn) || (loop.get(i) && Instructions.isOffer(insn))) {
                return true;
            }
        }
        return false;
    }

    public boolean isHint(AbstractInsnNode insn) {
        return Instructions.isSpinHint(insn)
                || (insn instanceof MethodInsnNode call
                        && pausingMethods.contains(getMethodKey(call.owner, call.name, call.desc)));
    }

    public boolean isInAnyLoop(int index) {
        return !flow.findEnclosingLoops(index).isEmpty();
    }

    private static void merge(BitSet found, boolean spins, List<WaitLoop> loops) {
        if (found.isEmpty()) {
            return;
        }
        boolean anySpins = spins;
        for (Iterator<WaitLoop> each = loops.iterator(); each.hasNext(); ) {
            WaitLoop other = each.next();
            if (other.instructions().intersects(found)) {
                found.or(other.instructions());
                anySpins |= other.spins();
                each.remove();
            }
        }
        loops.add(new WaitLoop(found, anySpins ? WaitLoop.Kind.SPIN : WaitLoop.Kind.RETRY));
    }

    /**
     * The loop that retries a call when it fails; empty if there is none.
     *
     * @param isUpdate the call is known to replace a value that was read just before
     */
    public BitSet findRetryLoop(int call, boolean isUpdate) {
        Outcome outcome = flow.findOutcome(call);
        AbstractInsnNode next = ControlFlowGraph.getNextInstruction(flow.getInstruction(call));
        if (outcome == null && (!isUpdate || next == null || next.getOpcode() == Opcodes.POP)) {
            return new BitSet();
        }
        List<Outcome> failing = outcome == null ? List.of() : List.of(outcome);
        for (Range loop : flow.findEnclosingLoops(call)) {
            BitSet iteration = findIterationThrough(call, loop, failing);
            if (iteration.isEmpty()) {
                continue;
            }
            if (outcome != null && canReach(outcome.success(), call, loop)) {
                return isUpdate && isOnlyOperation(call, loop) ? iteration : new BitSet();
            }
            // After a failure the loop may take other ways round, as a queue's does to find the new tail.
            BitSet idle = toBitSet(flow.includeContinues(loop));
            for (int i = idle.nextSetBit(0); i >= 0; i = idle.nextSetBit(i + 1)) {
                idle.set(i, !Instructions.hasEffect(flow.getInstruction(i)) || isHint(flow.getInstruction(i)));
            }
            iteration.or(flow.findPaths(call, call, idle, failing, -1));
            return iteration;
        }
        return new BitSet();
    }

    private boolean canReach(int from, int call, Range loop) {
        BitSet span = toBitSet(loop);
        return span.get(from)
                && !flow.findPaths(from, call, span, List.of(), -1).isEmpty();
    }

    /** Whether each iteration makes this call and does no other work, so that the next iteration is a failure's retry. */
    private boolean isOnlyOperation(int call, Range loop) {
        BitSet others = toBitSet(loop);
        others.clear(call);
        for (int i = others.nextSetBit(0); i >= 0; i = others.nextSetBit(i + 1)) {
            if (isWork(flow.getInstruction(i), true) && !isHint(flow.getInstruction(i))) {
                return false;
            }
        }
        return flow.findPaths(loop.header(), loop.header(), others, List.of(), -1)
                .isEmpty();
    }

    /** The loop that waits by means of this hint; empty if there is none. */
    public BitSet findSpinLoop(int hint) {
        // Yielding, or calling a method that pauses, is also what a polite worker does between jobs.
        boolean isExplicitSpin =
                Instructions.isSpinHint(flow.getInstruction(hint)) && !Instructions.isYield(flow.getInstruction(hint));
        for (Range loop : flow.findEnclosingLoops(hint)) {
            BitSet iteration = findIterationThrough(hint, loop, casOutcomes);
            boolean reads = false;
            for (int i = iteration.nextSetBit(0); i >= 0; i = iteration.nextSetBit(i + 1)) {
                AbstractInsnNode insn = flow.getInstruction(i);
                if (i != hint && !isHint(insn) && (isWork(insn, isExplicitSpin) || isUnusedComputation(i, iteration))) {
                    return new BitSet();
                }
                reads |= Instructions.readsSharedState(insn);
            }
            if (reads) {
                return iteration;
            }
            // A fixed delay. It is a back-off if the loop around it waits.
            isExplicitSpin &= iteration.isEmpty();
        }
        return new BitSet();
    }

    /** Whether this calls the program's own code for a value that it keeps, but on which the iteration does not depend. */
    private boolean isUnusedComputation(int index, BitSet iteration) {
        if (!(flow.getInstruction(index) instanceof MethodInsnNode call)
                || call.owner.startsWith("java/")
                || !(ControlFlowGraph.getNextInstruction(call) instanceof VarInsnNode store)
                || store.getOpcode() < Opcodes.ISTORE) {
            return false;
        }
        boolean isLoaded = false;
        for (int i = iteration.nextSetBit(0); i >= 0; i = iteration.nextSetBit(i + 1)) {
            AbstractInsnNode insn = flow.getInstruction(i);
            if (insn instanceof VarInsnNode local) {
                isLoaded = insn.getOpcode() < Opcodes.ISTORE && (isLoaded || local.var == store.var);
            } else if (isLoaded && insn instanceof JumpInsnNode && insn.getOpcode() != Opcodes.GOTO) {
                return false;
            }
        }
        return true;
    }

    private static boolean isWork(AbstractInsnNode insn, boolean mayCount) {
        return mayCount
                ? Instructions.hasEffect(insn) && !Instructions.isCounting(insn)
                : Instructions.hasEffect(insn) || Instructions.isStore(insn.getOpcode());
    }

    /** The instructions of the iterations of a loop that pass this one, without the branches that avoid it. */
    private BitSet findIterationThrough(int index, Range loop, List<Outcome> failing) {
        BitSet span = toBitSet(loop);
        BitSet iteration = flow.findPaths(loop.header(), index, span, failing, loop.header());
        BitSet after = flow.findPaths(index, loop.header(), span, failing, loop.header());
        if (iteration.isEmpty() || after.isEmpty()) {
            return new BitSet();
        }
        iteration.or(after);
        return iteration;
    }

    private static BitSet toBitSet(Range loop) {
        BitSet span = new BitSet();
        span.set(loop.header(), loop.last() + 1);
        return span;
    }
}
