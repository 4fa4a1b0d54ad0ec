package dev.holdup.agent.bytecode;

import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** What a single instruction means for waiting. */
public final class Instructions {
    private static final Set<String> ATOMIC_NAMES = Set.of(
            "compareAndSet",
            "weakCompareAndSet",
            "weakCompareAndSetPlain",
            "weakCompareAndSetVolatile",
            "weakCompareAndSetAcquire",
            "weakCompareAndSetRelease",
            "compareAndExchange",
            "compareAndExchangeAcquire",
            "compareAndExchangeRelease");

    private static final String LOCK_MODES = "(shared|exclusive|read|write|(un)?interruptibly)*";
    private static final Pattern ACQUIRE_NAME = Pattern.compile("(?i)(try)?(read|write)?(lock|acquire)" + LOCK_MODES);
    private static final Pattern RELEASE_NAME = Pattern.compile("(?i)(try)?(read|write)?(unlock|release)" + LOCK_MODES);

    private Instructions() {}

    /** Whether a method with this name conventionally acquires a lock. */
    public static boolean isAcquireName(String name) {
        return ACQUIRE_NAME.matcher(name).matches();
    }

    /** Whether a method with this name conventionally releases a lock. */
    public static boolean isReleaseName(String name) {
        return RELEASE_NAME.matcher(name).matches();
    }

    /** By name, since programs extend the atomics, and libraries imitate them. */
    public static boolean isCasName(String name) {
        return ATOMIC_NAMES.contains(name);
    }

    public static boolean isCas(AbstractInsnNode insn) {
        if (!(insn instanceof MethodInsnNode call)) {
            return false;
        }
        if (!isCasName(call.name) && !isStateCas(call) && !isUnsafeCas(call)) {
            return false;
        }
        Type[] arguments = Type.getArgumentTypes(call.desc);
        Type result = Type.getReturnType(call.desc);
        if (arguments.length < 2) {
            return false;
        }
        if (!isExchange(call)) {
            return result.getSort() == Type.BOOLEAN;
        }
        int load = result.getOpcode(Opcodes.ILOAD);
        return result.getSort() != Type.VOID
                && load != Opcodes.FLOAD
                && load != Opcodes.DLOAD
                && load == arguments[arguments.length - 2].getOpcode(Opcodes.ILOAD);
    }

    /** A compare-and-set of a synchronizer's own state, whose retries belong to that lock. */
    public static boolean isStateCas(MethodInsnNode call) {
        return call.name.equals("compareAndSetState")
                || (call.name.equals("casState") && call.owner.equals("java/util/concurrent/locks/StampedLock"));
    }

    public static boolean isUnsafeCas(MethodInsnNode call) {
        return call.owner.endsWith("misc/Unsafe")
                && (call.name.startsWith("compareAnd") || call.name.startsWith("weakCompareAnd"));
    }

    /** It returns the value that it found, and not whether it succeeded. */
    public static boolean isExchange(MethodInsnNode call) {
        return call.name.startsWith("compareAndExchange");
    }

    public static boolean isSpinHint(AbstractInsnNode insn) {
        return isThreadCall(insn, "onSpinWait") || isYield(insn);
    }

    static boolean isYield(AbstractInsnNode insn) {
        return isThreadCall(insn, "yield");
    }

    public static boolean isSleep(AbstractInsnNode insn) {
        return isThreadCall(insn, "sleep") || (isPark(insn) && !((MethodInsnNode) insn).name.equals("park"));
    }

    /** Such a park has no blocker, so nothing but the loop around it shows that it is part of a wait. */
    public static boolean isTimedPark(AbstractInsnNode insn) {
        return insn instanceof MethodInsnNode call
                && isPark(call)
                && call.name.equals("parkNanos")
                && call.desc.equals("(J)V");
    }

    /** Whether the instruction takes a ticket or publishes a position: an atomic update whose result is used, or a fence. */
    static boolean isClaim(AbstractInsnNode insn) {
        AbstractInsnNode next = ControlFlowGraph.getNextInstruction(insn);
        boolean isDiscarded = next == null || next.getOpcode() == Opcodes.POP || next.getOpcode() == Opcodes.POP2;
        return isCas(insn)
                || (insn instanceof MethodInsnNode call
                        && !isDiscarded
                        && (call.name.startsWith("getAnd")
                                || call.name.endsWith("AndGet")
                                || call.name.equals("setVolatile")));
    }

    /** Whether the instruction tries to hand an object over, as {@code Queue.offer} does. */
    static boolean isOffer(AbstractInsnNode insn) {
        return insn instanceof MethodInsnNode call
                && call.desc.startsWith("(L")
                && call.desc.endsWith(")Z")
                && (call.name.contains("ffer") || call.name.startsWith("try"));
    }

    public static boolean isPark(AbstractInsnNode insn) {
        return insn instanceof MethodInsnNode call
                && call.owner.equals("java/util/concurrent/locks/LockSupport")
                && call.name.startsWith("park");
    }

    /** A subclass of Thread calls these under its own name. */
    private static boolean isThreadCall(AbstractInsnNode insn, String name) {
        return insn instanceof MethodInsnNode call
                && call.getOpcode() == Opcodes.INVOKESTATIC
                && call.name.equals(name)
                && (call.owner.equals("java/lang/Thread") || (name.equals("onSpinWait") && call.desc.equals("()V")));
    }

    static boolean isPause(AbstractInsnNode insn) {
        return isSpinHint(insn) || isSleep(insn) || isPark(insn);
    }

    /** Whether the instruction could see what another thread did. */
    static boolean readsSharedState(AbstractInsnNode insn) {
        if (insn instanceof MethodInsnNode call) {
            return !call.desc.endsWith("V") && !call.owner.startsWith("java/lang/System");
        }
        return insn.getOpcode() == Opcodes.GETFIELD || insn.getOpcode() == Opcodes.GETSTATIC;
    }

    /** A call made for its effect, not to test a condition: a loop that makes one on each iteration is getting work done. */
    static boolean hasEffect(AbstractInsnNode insn) {
        if (!(insn instanceof MethodInsnNode call)) {
            return insn.getOpcode() == Opcodes.MONITORENTER;
        }
        if (isPause(call) || isCas(call) || call.name.startsWith("check") || call.owner.equals("java/lang/System")) {
            return false;
        }
        AbstractInsnNode next = ControlFlowGraph.getNextInstruction(call);
        int use = next == null ? Opcodes.NOP : next.getOpcode();
        return call.desc.endsWith("V")
                || use == Opcodes.POP
                || use == Opcodes.POP2
                || (use >= Opcodes.IADD && use <= Opcodes.DADD)
                || isStore(use);
    }

    /** Counting in an atomic, as a spin loop that keeps statistics does. */
    static boolean isCounting(AbstractInsnNode insn) {
        return insn instanceof MethodInsnNode call
                && call.owner.startsWith("java/util/concurrent/atomic/")
                && !call.name.contains("set")
                && !call.name.contains("Set");
    }

    static boolean isStore(int opcode) {
        return opcode == Opcodes.PUTFIELD
                || opcode == Opcodes.PUTSTATIC
                || (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE);
    }
}
