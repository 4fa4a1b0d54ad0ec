package dev.holdup.agent.instrumentation;

import static dev.holdup.agent.instrumentation.MethodEditor.instruction;
import static dev.holdup.agent.instrumentation.MethodEditor.invokeHook;
import static dev.holdup.agent.instrumentation.MethodEditor.listOf;
import static dev.holdup.agent.instrumentation.MethodEditor.loadThis;

import dev.holdup.agent.bytecode.ControlFlowGraph;
import dev.holdup.agent.bytecode.OriginAnalysis;
import dev.holdup.agent.naming.Site;
import dev.holdup.probe.event.SiteEvent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds synchronized blocks and methods, and hooks the start and the normal end of those that have been contended.
 *
 * <p>The JIT compilers refuse a method in which a call could throw with a monitor held and no handler to release it,
 * and C1 refuses a call in a handler that covers itself. So the hooks go inside the block's catch-all range, and none
 * goes in its handler.
 */
final class MonitorInstrumenter {
    private final ClassNode owner;
    private final MethodNode method;
    private final MethodEditor editor;
    private final List<Site> sites;
    private final List<Site> contendedSites;

    MonitorInstrumenter(
            ClassNode owner, MethodNode method, MethodEditor editor, List<Site> sites, List<Site> contendedSites) {
        this.contendedSites = contendedSites;
        this.owner = owner;
        this.method = method;
        this.editor = editor;
        this.sites = sites;
    }

    /** A block: its monitorenter, the ranges that start right after it, and its normal exits. */
    record Block(Site site, AbstractInsnNode enter, List<TryCatchBlockNode> opening, List<AbstractInsnNode> exits) {}

    /** Finds the blocks, which must be done before any code is added. */
    List<Block> findBlocks(ControlFlowGraph flow, OriginAnalysis origins) {
        List<Block> blocks = new ArrayList<>();
        for (int i = 0; i < flow.size(); i++) {
            if (flow.getInstruction(i).getOpcode() != Opcodes.MONITORENTER) {
                continue;
            }
            List<TryCatchBlockNode> opening = new ArrayList<>();
            LabelNode handler = null;
            for (TryCatchBlockNode range : method.tryCatchBlocks) {
                if (range.start == flow.getInstruction(i).getNext()) {
                    opening.add(range);
                    handler = range.type == null && isMonitorHandler(range.handler) ? range.handler : handler;
                }
            }
            if (handler != null) {
                BitSet body = findCoveredInstructions(handler);
                body.set(i);
                String name = origins.getStackValue(i, 0).name();
                Site site = Site.of(body, flow, SiteEvent.MONITOR, Site.getMethodName(owner, method), name);
                sites.add(site);
                blocks.add(new Block(site, flow.getInstruction(i), opening, findExits(handler)));
            }
        }
        return blocks;
    }

    static boolean isMonitorHandler(LabelNode handler) {
        return findMonitorExit(handler) != null;
    }

    /** The monitorexit that follows with only loads and stores in between, if one does. */
    static @Nullable AbstractInsnNode findMonitorExit(AbstractInsnNode label) {
        AbstractInsnNode insn = ControlFlowGraph.getNextInstruction(label);
        while (insn instanceof VarInsnNode) {
            insn = ControlFlowGraph.getNextInstruction(insn);
        }
        return insn != null && insn.getOpcode() == Opcodes.MONITOREXIT ? insn : null;
    }

    private BitSet findCoveredInstructions(LabelNode handler) {
        BitSet body = new BitSet();
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            if (range.handler == handler) {
                body.set(method.instructions.indexOf(range.start), method.instructions.indexOf(range.end));
            }
        }
        return body;
    }

    /** Each way out of a block ends one of its ranges with a monitorexit, or just before the load for one. */
    private List<AbstractInsnNode> findExits(LabelNode handler) {
        List<AbstractInsnNode> exits = new ArrayList<>();
        InsnList code = method.instructions;
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            AbstractInsnNode last = range.end.getPrevious();
            if (range.handler != handler || code.indexOf(range.end) > code.indexOf(handler)) {
                continue;
            }
            if (last.getOpcode() == Opcodes.MONITOREXIT) {
                exits.add(last);
            } else if (ControlFlowGraph.getNextInstruction(range.end) instanceof VarInsnNode load
                    && load.getOpcode() == Opcodes.ALOAD
                    && ControlFlowGraph.getNextInstruction(load) == findMonitorExit(range.end)
                    && isReachedByFallThrough(range.end)) {
                exits.add(range.end);
            }
        }
        return exits;
    }

    /** Code that is added after a jump would be unreachable, and have no frame. */
    private static boolean isReachedByFallThrough(LabelNode label) {
        int opcode = label.getPrevious().getOpcode();
        return opcode != Opcodes.ATHROW && (opcode < Opcodes.GOTO || opcode > Opcodes.RETURN);
    }

    /**
     * An interpreted frame that waits to enter a block shows the line of the instruction after the monitorenter. With
     * {@code alignLines}, a block that gets no hooks gets a NOP there, so that the line is the block's own.
     */
    void instrument(List<Block> blocks, boolean alignLines) {
        for (Block block : blocks) {
            if (isContended(block.site)) {
                editor.insertBefore(block.enter, listOf(instruction(Opcodes.DUP)));
                insertAtStart(block, invokeHook("onMonitorEnter", "(O)V"));
                instrumentExits(block);
            } else if (alignLines) {
                insertAtStart(block, instruction(Opcodes.NOP));
            }
        }
    }

    private void insertAtStart(Block block, AbstractInsnNode insn) {
        // A label of its own, since the body's first may be the head of a loop.
        LabelNode start = new LabelNode();
        editor.insertAfter(block.enter, listOf(start, insn));
        for (TryCatchBlockNode range : block.opening) {
            range.start = start;
        }
    }

    private void instrumentExits(Block block) {
        for (AbstractInsnNode exit : block.exits) {
            AbstractInsnNode monitor =
                    exit instanceof LabelNode && ControlFlowGraph.getNextInstruction(exit) instanceof VarInsnNode load
                            ? MethodEditor.load(load.var)
                            : instruction(Opcodes.DUP);
            editor.insertBefore(exit, listOf(monitor, invokeHook("onMonitorExit", "(O)V")));
        }
    }

    /** Whether the site was contended, or takes its monitor from the same field or object as one that was. */
    private boolean isContended(Site site) {
        for (Site contended : contendedSites) {
            String name = contended.name();
            if (name == null ? contended.method().equals(site.method()) : name.equals(site.name())) {
                return true;
            }
        }
        return false;
    }

    void instrumentSynchronizedMethod(ControlFlowGraph flow) {
        boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
        BitSet all = new BitSet();
        all.set(0, flow.size());
        String name = OriginAnalysis.getSimpleName(owner.name) + (isStatic ? ".class" : "");
        Site site = Site.of(all, flow, SiteEvent.MONITOR, Site.getMethodName(owner, method), name);
        sites.add(site);
        // Class files before Java 5 cannot load a class constant.
        if (isContended(site) && (isStatic ? (owner.version & 0xFFFF) >= Opcodes.V1_5 : editor.isThisPreserved())) {
            editor.insertAtEntry(listOf(loadMonitor(isStatic), invokeHook("onMonitorEnter", "(O)V")));
            for (AbstractInsnNode exit : editor.findReturns()) {
                editor.insertBefore(exit, listOf(loadMonitor(isStatic), invokeHook("onMonitorExit", "(O)V")));
            }
        }
    }

    private AbstractInsnNode loadMonitor(boolean isStatic) {
        return isStatic ? new LdcInsnNode(Type.getObjectType(owner.name)) : loadThis();
    }
}
