package dev.holdup.agent.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The jumps within one method, by instruction index, as they were before any rewriting. Exceptions are left out. */
public final class ControlFlowGraph {
    /** A backward jump, and so a loop from {@code header} to {@code last}. */
    record Range(int header, int last) {}

    /** Where control goes after a compare-and-set: the index of the jump that tests it, and of each outcome. */
    record Outcome(int test, int success, int failure) {}

    /** An outcome is tested within a few instructions, or not in a way that can be followed. */
    private static final int MAX_STEPS_TO_TEST = 8;

    private final AbstractInsnNode[] code;
    private final int[][] successors;
    private final int[] lines;

    public ControlFlowGraph(MethodNode method) {
        code = method.instructions.toArray();
        successors = new int[code.length][];
        lines = new int[code.length];
        int line = 0;
        for (int i = 0; i < code.length; i++) {
            line = code[i] instanceof LineNumberNode number ? number.line : line;
            lines[i] = line;
            successors[i] = computeSuccessors(i, method.instructions);
        }
    }

    public int size() {
        return code.length;
    }

    public AbstractInsnNode getInstruction(int index) {
        return code[index];
    }

    /** 0 in a class without line numbers. */
    public int getLine(int index) {
        return lines[index];
    }

    /** The next instruction that is one, and not a label, line or frame. */
    public static @Nullable AbstractInsnNode getNextInstruction(AbstractInsnNode insn) {
        AbstractInsnNode next = insn.getNext();
        while (next != null && next.getOpcode() < 0) {
            next = next.getNext();
        }
        return next;
    }

    private int[] computeSuccessors(int index, InsnList list) {
        AbstractInsnNode insn = code[index];
        int opcode = insn.getOpcode();
        if (insn instanceof JumpInsnNode jump) {
            int target = list.indexOf(jump.label);
            return opcode == Opcodes.GOTO ? new int[] {target} : new int[] {index + 1, target};
        } else if (insn instanceof TableSwitchInsnNode table) {
            return getIndexes(table.dflt, table.labels, list);
        } else if (insn instanceof LookupSwitchInsnNode lookup) {
            return getIndexes(lookup.dflt, lookup.labels, list);
        }
        boolean leaves = (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) || opcode == Opcodes.ATHROW;
        return leaves || index + 1 == code.length ? new int[0] : new int[] {index + 1};
    }

    private static int[] getIndexes(LabelNode first, List<LabelNode> rest, InsnList list) {
        int[] indexes = new int[rest.size() + 1];
        for (int i = 0; i < indexes.length; i++) {
            indexes[i] = list.indexOf(i == 0 ? first : rest.get(i - 1));
        }
        return indexes;
    }

    /** The loops around an instruction, innermost first. */
    List<Range> findEnclosingLoops(int index) {
        List<Range> loops = new ArrayList<>();
        for (int last = index; last < code.length; last++) {
            for (int header : successors[last]) {
                if (header <= index && header < last) {
                    int position = 0;
                    while (position < loops.size()
                            && loops.get(position).last - loops.get(position).header <= last - header) {
                        position++;
                    }
                    loops.add(position, new Range(header, last));
                }
            }
        }
        return loops;
    }

    /** The loop with every {@code continue} that goes back to the same header. */
    Range includeContinues(Range loop) {
        int last = loop.last;
        for (int i = last; i < code.length; i++) {
            for (int successor : successors[i]) {
                last = successor == loop.header ? i : last;
            }
        }
        return new Range(loop.header, last);
    }

    /** Follows the result of a call to the jump that tests it. True, equal and non-null mean success. */
    @Nullable
    Outcome findOutcome(int call) {
        boolean isExchange = Instructions.isExchange((MethodInsnNode) code[call]);
        int stored = -1;
        boolean isOnStack = true;
        int steps = 0;
        for (int i = call + 1; steps < MAX_STEPS_TO_TEST && successors[i].length > 0; i = successors[i][0]) {
            int opcode = code[i].getOpcode();
            steps += opcode < 0 ? 0 : 1;
            if (successors[i].length > 1) {
                return isOnStack ? getOutcomeAtJump(i, isExchange) : null;
            } else if (code[i] instanceof VarInsnNode local && opcode >= Opcodes.ISTORE && stored < 0) {
                stored = local.var;
                isOnStack = code[i - 1].getOpcode() == Opcodes.DUP || code[i - 1].getOpcode() == Opcodes.DUP2;
            } else if (code[i] instanceof VarInsnNode local && local.var == stored) {
                isOnStack = true;
            } else if (code[i] instanceof MethodInsnNode || opcode == Opcodes.POP) {
                return null;
            }
        }
        return null;
    }

    private @Nullable Outcome getOutcomeAtJump(int test, boolean isExchange) {
        int opcode = code[test].getOpcode();
        boolean ifEqual = opcode == Opcodes.IFEQ || opcode == Opcodes.IF_ICMPEQ || opcode == Opcodes.IF_ACMPEQ;
        boolean ifUnequal = opcode == Opcodes.IFNE || opcode == Opcodes.IF_ICMPNE || opcode == Opcodes.IF_ACMPNE;
        boolean ifZero = opcode == Opcodes.IFEQ || opcode == Opcodes.IFNULL;
        boolean ifNotZero = opcode == Opcodes.IFNE || opcode == Opcodes.IFNONNULL;
        int jumped = successors[test][1];
        if (isExchange ? ifEqual : ifNotZero) {
            return new Outcome(test, jumped, test + 1);
        }
        return (isExchange ? ifUnequal : ifZero) ? new Outcome(test, test + 1, jumped) : null;
    }

    /**
     * The instructions on the paths from one instruction to another, both included; empty if there is no path.
     *
     * @param allowed the only instructions that a path may pass
     * @param failing the jumps among these are followed only as they go on failure
     * @param barrier a path may end at this instruction but not come to it and go on, or -1
     */
    BitSet findPaths(int from, int to, BitSet allowed, List<Outcome> failing, int barrier) {
        BitSet reached = new BitSet();
        List<int[]> edges = new ArrayList<>();
        Deque<Integer> frontier = new ArrayDeque<>();
        frontier.add(from);
        while (!frontier.isEmpty()) {
            int index = frontier.remove();
            for (int next : getSuccessorsOnFailure(index, failing)) {
                if (allowed.get(next) && (next != barrier || next == to)) {
                    edges.add(new int[] {index, next});
                    if (!reached.get(next) && next != barrier) {
                        frontier.add(next);
                    }
                    reached.set(next);
                }
            }
        }
        BitSet onPath = new BitSet();
        onPath.set(to, reached.get(to));
        for (boolean hasGrown = true; hasGrown; ) {
            hasGrown = false;
            for (int i = edges.size() - 1; i >= 0; i--) {
                int[] edge = edges.get(i);
                if (onPath.get(edge[1]) && !onPath.get(edge[0])) {
                    onPath.set(edge[0]);
                    hasGrown = true;
                }
            }
        }
        return onPath;
    }

    private int[] getSuccessorsOnFailure(int index, List<Outcome> failing) {
        for (Outcome outcome : failing) {
            if (outcome.test == index) {
                return new int[] {outcome.failure};
            }
        }
        return successors[index];
    }

    /** The instructions that control can reach from {@code start} without passing one of {@code barriers}, inclusive. */
    BitSet findReachable(int start, BitSet barriers) {
        BitSet reached = new BitSet();
        Deque<Integer> frontier = new ArrayDeque<>(List.of(start));
        while (!frontier.isEmpty()) {
            int index = frontier.remove();
            if (!reached.get(index) && !barriers.get(index)) {
                Arrays.stream(successors[index]).forEach(frontier::add);
            }
            reached.set(index);
        }
        return reached;
    }

    /** The instructions to which control can pass on leaving these. */
    public BitSet findExits(BitSet region) {
        BitSet exits = new BitSet();
        for (int i = region.nextSetBit(0); i >= 0; i = region.nextSetBit(i + 1)) {
            for (int successor : successors[i]) {
                exits.set(successor);
            }
        }
        exits.andNot(region);
        return exits;
    }
}
