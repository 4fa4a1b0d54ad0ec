package dev.holdup.agent.instrumentation;

import dev.holdup.agent.bytecode.ControlFlowGraph;
import dev.holdup.agent.hook.HoldupBridge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Adds straight-line code to a method. It adds no branch, so the method's stack map frames stay valid as they are:
 * computing them anew would mean loading the program's classes.
 */
final class MethodEditor {
    private static final String BRIDGE = Type.getInternalName(HoldupBridge.class);

    /** The most that any added code puts on the operand stack. */
    private static final int STACK = 6;

    private final ClassNode owner;
    private final MethodNode method;
    private final List<Integer> tokens = new ArrayList<>();
    private final LabelNode tokensInitialized = new LabelNode();
    private boolean isChanged;

    MethodEditor(ClassNode owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
    }

    boolean isChanged() {
        return isChanged;
    }

    static InsnList listOf(AbstractInsnNode... instructions) {
        InsnList list = new InsnList();
        for (AbstractInsnNode insn : instructions) {
            list.add(insn);
        }
        return list;
    }

    /** A call of the bridge. In the descriptor, {@code O} stands for Object, {@code T} for String and {@code H} for Thread. */
    static MethodInsnNode invokeHook(String name, String descriptor) {
        String full = descriptor
                .replace("T", "Ljava/lang/String;")
                .replace("H", "Ljava/lang/Thread;")
                .replace("O", "Ljava/lang/Object;");
        return new MethodInsnNode(Opcodes.INVOKESTATIC, BRIDGE, name, full, false);
    }

    static AbstractInsnNode instruction(int opcode) {
        return new InsnNode(opcode);
    }

    static AbstractInsnNode push(int value) {
        return new IntInsnNode(Opcodes.SIPUSH, value);
    }

    static AbstractInsnNode loadThis() {
        return new VarInsnNode(Opcodes.ALOAD, 0);
    }

    /** Whether local 0 is {@code this} throughout, as javac has it but an optimiser need not. */
    boolean isThisPreserved() {
        for (AbstractInsnNode insn : method.instructions) {
            boolean overwrites =
                    insn instanceof VarInsnNode local && local.var == 0 && insn.getOpcode() >= Opcodes.ISTORE;
            if (overwrites
                    || (insn instanceof FrameNode frame
                            && (frame.local.isEmpty() || !(frame.local.get(0) instanceof String)))) {
                return false;
            }
        }
        return (method.access & Opcodes.ACC_STATIC) == 0;
    }

    static AbstractInsnNode load(int token) {
        return new VarInsnNode(Opcodes.ALOAD, token);
    }

    static AbstractInsnNode store(int token) {
        return new VarInsnNode(Opcodes.ASTORE, token);
    }

    /** A new local variable, which starts as null and is in every frame. */
    int createTokenLocal() {
        int token = method.maxLocals++;
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof FrameNode frame) {
                frame.local = appendToken(frame.local, token);
            }
        }
        if (tokens.isEmpty()) {
            method.instructions.insert(tokensInitialized);
        }
        method.instructions.insert(listOf(instruction(Opcodes.ACONST_NULL), store(token)));
        tokens.add(token);
        return token;
    }

    private static List<Object> appendToken(List<Object> locals, int token) {
        List<Object> extended = new ArrayList<>(locals);
        int slots = 0;
        for (Object local : locals) {
            slots += Opcodes.LONG.equals(local) || Opcodes.DOUBLE.equals(local) ? 2 : 1;
        }
        extended.addAll(Collections.nCopies(token - slots, Opcodes.TOP));
        extended.add("java/lang/Object");
        return extended;
    }

    /** A new local variable for use between two frames. */
    int createScratchLocal(Type type) {
        method.maxLocals += type.getSize();
        return method.maxLocals - type.getSize();
    }

    void insertBefore(AbstractInsnNode insn, InsnList inserted) {
        method.instructions.insertBefore(insn, markChanged(inserted));
    }

    void insertAfter(AbstractInsnNode insn, InsnList inserted) {
        method.instructions.insert(insn, markChanged(inserted));
    }

    private InsnList markChanged(InsnList inserted) {
        method.maxStack += isChanged ? 0 : STACK;
        isChanged = true;
        return inserted;
    }

    /** The added code takes the method's first line, which is the one that a blocked synchronized method shows. */
    void insertAtEntry(InsnList inserted) {
        if (!tokens.isEmpty()) {
            insertAfter(tokensInitialized, inserted);
        } else {
            method.instructions.insert(markChanged(inserted));
        }
    }

    /** Gives the code that was added at the entry the line that the method began with. */
    void finish() {
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof LineNumberNode first) {
                LabelNode start = new LabelNode();
                method.instructions.insert(listOf(start, new LineNumberNode(first.line, start)));
                return;
            }
        }
    }

    List<AbstractInsnNode> findReturns() {
        List<AbstractInsnNode> returns = new ArrayList<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn.getOpcode() >= Opcodes.IRETURN && insn.getOpcode() <= Opcodes.RETURN) {
                returns.add(insn);
            }
        }
        return returns;
    }

    /** Puts code under a line of its own, unless the class has no lines. */
    static InsnList withLine(int line, InsnList inserted) {
        if (line > 0) {
            LabelNode start = new LabelNode();
            inserted.insert(listOf(start, new LineNumberNode(line, start)));
        }
        return inserted;
    }

    /**
     * Runs code, under a line of its own, whenever control reaches an instruction, by a jump too.
     *
     * @param insn the instruction, or a label, line or frame before it
     */
    void insertOnReaching(AbstractInsnNode insn, InsnList inserted, int line) {
        AbstractInsnNode target =
                insn.getOpcode() < 0 ? Objects.requireNonNull(ControlFlowGraph.getNextInstruction(insn)) : insn;
        int ownLine = 0;
        boolean isAdjacent = true;
        for (AbstractInsnNode before = target.getPrevious();
                before != null && ownLine == 0;
                before = before.getPrevious()) {
            isAdjacent &= before.getOpcode() < 0;
            if (before instanceof LineNumberNode number) {
                ownLine = number.line;
                number.line = isAdjacent && line > 0 ? line : ownLine;
            }
        }
        withLine(line, inserted).add(withLine(ownLine, listOf()));
        // Frames name an uninitialised object by the label of its NEW, so nothing may come between the two.
        if (target.getOpcode() == Opcodes.NEW) {
            insertAfter(target, inserted);
        } else {
            insertBefore(target, inserted);
        }
    }

    /** Runs code, which may use the tokens but no other local, when an exception leaves the method. */
    void insertOnThrow(InsnList inserted) {
        if (method.name.equals("<init>")) {
            // No one frame is valid both before and after the superclass's constructor.
            return;
        }
        LabelNode handler = new LabelNode();
        InsnList list = listOf(handler);
        if ((owner.version & 0xFFFF) >= Opcodes.V1_6) {
            List<Object> kept = List.of();
            for (int token : tokens) {
                kept = appendToken(kept, token);
            }
            Object[] locals = kept.toArray();
            list.add(new FrameNode(Opcodes.F_NEW, locals.length, locals, 1, new Object[] {"java/lang/Throwable"}));
        }
        list.add(markChanged(inserted));
        list.add(instruction(Opcodes.ATHROW));
        method.instructions.add(list);
        method.tryCatchBlocks.add(new TryCatchBlockNode(tokensInitialized, handler, handler, null));
    }
}
