package dev.holdup.agent.instrumentation;

import static dev.holdup.agent.instrumentation.MethodEditor.instruction;
import static dev.holdup.agent.instrumentation.MethodEditor.invokeHook;
import static dev.holdup.agent.instrumentation.MethodEditor.listOf;
import static dev.holdup.agent.instrumentation.MethodEditor.load;
import static dev.holdup.agent.instrumentation.MethodEditor.loadThis;
import static dev.holdup.agent.instrumentation.MethodEditor.push;
import static dev.holdup.agent.instrumentation.MethodEditor.store;

import dev.holdup.agent.bytecode.ControlFlowGraph;
import dev.holdup.agent.bytecode.Instructions;
import dev.holdup.agent.bytecode.OriginAnalysis;
import dev.holdup.agent.bytecode.WaitLoop;
import dev.holdup.agent.bytecode.WaitLoopFinder;
import dev.holdup.agent.hook.HoldupBridge;
import dev.holdup.agent.naming.Site;
import dev.holdup.probe.event.SiteEvent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Hooks the steps and exits of a method's wait loops, and the standalone steps whose loop may be in a caller. A local
 * variable says whether the loop is waiting, so a first attempt that succeeds costs two tests that the JIT folds away.
 */
final class LoopInstrumenter {
    private final ClassNode owner;
    private final MethodNode method;
    private final MethodEditor editor;
    private final ControlFlowGraph flow;
    private final OriginAnalysis origins;
    private final WaitLoopFinder finder;
    private final boolean isJdk;
    private final List<WaitLoop> loops;
    private final List<BitSet> exits = new ArrayList<>();
    private final boolean isThisPreserved;

    LoopInstrumenter(
            ClassNode owner,
            MethodNode method,
            MethodEditor editor,
            ControlFlowGraph flow,
            OriginAnalysis origins,
            Set<String> pausing) {
        this.owner = owner;
        this.method = method;
        this.editor = editor;
        this.flow = flow;
        this.origins = origins;
        // The JDK spins only within a lock's slow path, or before it parks for a queue or future.
        isJdk = owner.name.startsWith("java/");
        finder = new WaitLoopFinder(flow, origins, pausing);
        loops = finder.find(!isJdk);
        isThisPreserved = editor.isThisPreserved();
        for (WaitLoop loop : loops) {
            exits.add(findExits(loop.instructions()));
        }
    }

    /**
     * The ways out of a loop, with the handlers that can catch what it throws. No call may go where it would throw
     * into its own handler, or with a monitor held that nothing releases: the JIT would refuse the method.
     */
    private BitSet findExits(BitSet loop) {
        InsnList code = method.instructions;
        BitSet handlers = new BitSet();
        BitSet excludedHandlers = new BitSet();
        BitSet released = new BitSet();
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            int start = code.indexOf(range.start);
            int end = code.indexOf(range.end);
            int handler = code.indexOf(range.handler);
            if (!loop.get(start, end).isEmpty()) {
                handlers.set(handler);
            }
            if (MonitorInstrumenter.isMonitorHandler(range.handler) || (start <= handler && handler < end)) {
                excludedHandlers.set(handler);
            }
            if (MonitorInstrumenter.isMonitorHandler(range.handler)) {
                released.set(end);
            }
        }
        handlers.andNot(excludedHandlers);
        BitSet jumps = flow.findExits(loop);
        for (int exit = jumps.nextSetBit(0); exit >= 0; exit = jumps.nextSetBit(exit + 1)) {
            // Kotlin and Scala end a block's range before its monitorexit, and not after as javac does.
            AbstractInsnNode release =
                    released.get(exit) ? MonitorInstrumenter.findMonitorExit(flow.getInstruction(exit)) : null;
            handlers.set(release == null ? exit : code.indexOf(release) + 1);
        }
        return handlers;
    }

    void instrument(List<Site> sites) {
        BitSet inLoops = new BitSet();
        InsnList handlerCode = listOf();
        for (int i = 0; i < loops.size(); i++) {
            WaitLoop loop = loops.get(i);
            String role = loop.kind() == WaitLoop.Kind.POLL
                    ? SiteEvent.POLL
                    : loop.spins() ? SiteEvent.SPIN : SiteEvent.RETRY;
            String name = origins.getLoopSubjectName(loop.instructions());
            sites.add(Site.of(loop.instructions(), flow, role, Site.getMethodName(owner, method), name));
            if (loop.kind() == WaitLoop.Kind.WATCH) {
                sites.add(Site.of(loop.instructions(), flow, SiteEvent.WATCH, Site.getMethodName(owner, method), name));
            }
            // One for each loop, since the way out of one may be the head of the next.
            int token = editor.createTokenLocal();
            int line = instrumentSteps(loop, token);
            handlerCode.add(MethodEditor.withLine(
                    line, listOf(load(token), invokeHook("onLoopExit", "(O)O"), instruction(Opcodes.POP))));
            BitSet loopExits = exits.get(i);
            for (int exit = loopExits.nextSetBit(0); exit >= 0; exit = loopExits.nextSetBit(exit + 1)) {
                InsnList left = listOf(load(token), invokeHook("onLoopExit", "(O)O"), store(token));
                editor.insertOnReaching(flow.getInstruction(exit), left, line);
            }
            inLoops.or(loop.instructions());
        }
        if (!loops.isEmpty()) {
            editor.insertOnThrow(handlerCode);
        }
        for (int i = inLoops.nextClearBit(0); i < flow.size(); i = inLoops.nextClearBit(i + 1)) {
            instrumentStandaloneStep(i);
        }
    }

    /** Returns the line by which the loop is known: that of its first step. */
    private int instrumentSteps(WaitLoop loop, int token) {
        BitSet body = loop.instructions();
        int key = 1 + (Site.getMethodName(owner, method).hashCode() & 0x1FF);
        int flags = isJdk ? key * HoldupBridge.LOOP_FIRST_KEY : 0;
        flags |= loop.spins() ? HoldupBridge.LOOP_SPINS : 0;
        flags |= method.name.startsWith("tryRelease")
                        || method.name.startsWith("unlock")
                        || method.name.contains("Unlock")
                ? HoldupBridge.LOOP_ON_RELEASE
                : 0;
        int line = 0;
        for (int i = body.nextSetBit(0); i >= 0; i = body.nextSetBit(i + 1)) {
            AbstractInsnNode insn = flow.getInstruction(i);
            int pause = isJdk ? -1 : getPauseKind(insn);
            if (Instructions.isCas(insn)) {
                MethodInsnNode cas = (MethodInsnNode) insn;
                boolean isOwnState = Instructions.isStateCas(cas)
                        && isThisPreserved
                        && origins.getOperand(i, 0).parameter() == 0;
                InsnList step =
                        listOf(isOwnState ? loadThis() : instruction(Opcodes.ACONST_NULL), load(token), push(flags));
                step.add(listOf(invokeHook("onLoopCas", "(ZOOI)O"), store(token)));
                insertAfterCas(cas, step);
            } else if (pause >= 0) {
                editor.insertBefore(insn, listOf(load(token), push(flags | pause), invokeHook("onLoopStep", "(OI)O")));
                editor.insertBefore(insn, listOf(store(token)));
            } else {
                continue;
            }
            line = line == 0 ? flow.getLine(i) : line;
        }
        return line;
    }

    private int getPauseKind(AbstractInsnNode insn) {
        if (Instructions.isSpinHint(insn)) {
            return HoldupBridge.STEP_SPIN;
        } else if (Instructions.isSleep(insn)
                && !(Instructions.isPark(insn) && ((MethodInsnNode) insn).desc.contains("Object"))) {
            return HoldupBridge.STEP_SLEEP;
        } else if (Instructions.isPark(insn)) {
            return HoldupBridge.STEP_PARK;
        }
        return finder.isHint(insn) ? HoldupBridge.STEP_PAUSE : -1;
    }

    private void instrumentStandaloneStep(int index) {
        if (!(flow.getInstruction(index) instanceof MethodInsnNode call)) {
            return;
        }
        if (Instructions.isCas(call) && mayBeRetriedByCaller(call) && !finder.isInAnyLoop(index)) {
            String site = Site.getMethodName(owner, method)
                    + ' '
                    + Objects.requireNonNullElse(origins.getCasTargetName(index), "");
            insertAfterCas(call, listOf(new LdcInsnNode(site), invokeHook("onStandaloneCas", "(ZT)V")));
        } else if (Instructions.isSpinHint(call) && !isJdk && !finder.isInAnyLoop(index)) {
            editor.insertBefore(
                    call, listOf(new LdcInsnNode(Site.getMethodName(owner, method)), invokeHook("onSpinHint", "(T)V")));
        }
    }

    /** A method that is itself named as a compare-and-set is hooked where it is called. */
    private boolean mayBeRetriedByCaller(MethodInsnNode cas) {
        AbstractInsnNode next = ControlFlowGraph.getNextInstruction(cas);
        return !method.desc.endsWith("V")
                && !Instructions.isCasName(method.name)
                && !Instructions.isStateCas(cas)
                && !owner.name.startsWith("java/util/concurrent/locks/")
                && next != null
                && next.getOpcode() != Opcodes.POP
                && next.getOpcode() != Opcodes.POP2;
    }

    /** Runs code that takes whether the compare-and-set succeeded from the stack, and leaves its result alone. */
    private void insertAfterCas(MethodInsnNode cas, InsnList inserted) {
        if (Instructions.isExchange(cas)) {
            Type[] arguments = Type.getArgumentTypes(cas.desc);
            Type expected = arguments[arguments.length - 2];
            Type update = arguments[arguments.length - 1];
            int expectedAt = editor.createScratchLocal(expected);
            int updateAt = editor.createScratchLocal(update);
            editor.insertBefore(
                    cas,
                    listOf(
                            new VarInsnNode(update.getOpcode(Opcodes.ISTORE), updateAt),
                            instruction(expected.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP),
                            new VarInsnNode(expected.getOpcode(Opcodes.ISTORE), expectedAt),
                            new VarInsnNode(update.getOpcode(Opcodes.ILOAD), updateAt)));
            int loading = expected.getOpcode(Opcodes.ILOAD);
            inserted.insert(listOf(
                    instruction(expected.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP),
                    new VarInsnNode(loading, expectedAt),
                    invokeHook(
                            "isSame",
                            loading == Opcodes.ALOAD ? "(OO)Z" : loading == Opcodes.LLOAD ? "(JJ)Z" : "(II)Z")));
        } else {
            inserted.insert(instruction(Opcodes.DUP));
        }
        editor.insertAfter(cas, inserted);
    }
}
