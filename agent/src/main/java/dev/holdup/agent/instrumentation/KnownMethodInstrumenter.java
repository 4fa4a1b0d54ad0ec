package dev.holdup.agent.instrumentation;

import static dev.holdup.agent.instrumentation.MethodEditor.instruction;
import static dev.holdup.agent.instrumentation.MethodEditor.invokeHook;
import static dev.holdup.agent.instrumentation.MethodEditor.listOf;
import static dev.holdup.agent.instrumentation.MethodEditor.load;
import static dev.holdup.agent.instrumentation.MethodEditor.loadThis;
import static dev.holdup.agent.instrumentation.MethodEditor.push;
import static dev.holdup.agent.instrumentation.MethodEditor.store;

import dev.holdup.agent.bytecode.Instructions;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Hooks the methods that are known by name: the JDK's locks, parking, virtual threads, and the probe API.
 *
 * <p>An exclusive acquisition that succeeds at once passes no hook. The locks' own methods may use the reserved stack
 * area, and a deep call there would end in a delayed {@code StackOverflowError} with the lock held.
 */
final class KnownMethodInstrumenter {
    private static final String LOCKS = "java/util/concurrent/locks/";
    private static final String SEMAPHORE = "java/util/concurrent/Semaphore";

    /** In pieces, or the build would turn it into the name of the agent's own copy. */
    static final String PROBE_API = String.join("/", "dev", "holdup", "probe", "");

    private enum Role {
        SLOW_PATH,
        SHARED_ACQUIRE,
        RELEASE,
        SHARED_RELEASE,
        TRY,
        SHARED_TRY,
        TIMED_TRY,
        TIMED_SHARED_TRY,
        SIGNAL,
        PARK,
        UNPARK,
        UNMOUNT,
        MOUNT,
        PROBE_WAIT_START,
        PROBE_WAIT_END,
        /** Uses a concurrent map in the middle of writing an event, where no other event may be written. */
        WITHIN_EVENT
    }

    /** By class, then by the start of the method's name and descriptor. They are the same from JDK 17 to 25. */
    private static final Map<String, Map<String, Role>> ROLES = createRoles();

    private final ClassNode owner;
    private final MethodNode method;
    private final MethodEditor editor;

    KnownMethodInstrumenter(ClassNode owner, MethodNode method, MethodEditor editor) {
        this.owner = owner;
        this.method = method;
        this.editor = editor;
    }

    private static Map<String, Map<String, Role>> createRoles() {
        Map<String, Role> queued = Map.of(
                "acquire(L", Role.SLOW_PATH,
                "acquireShared", Role.SHARED_ACQUIRE,
                "release(", Role.RELEASE,
                "releaseShared(", Role.SHARED_RELEASE,
                "tryAcquireNanos(", Role.TIMED_TRY,
                "tryAcquireSharedNanos(", Role.TIMED_SHARED_TRY,
                "enqueue(", Role.SIGNAL);
        Map<String, Role> stamped = Map.of(
                "acquireWrite(", Role.SLOW_PATH,
                "acquireRead(", Role.SLOW_PATH,
                "readLock", Role.SHARED_ACQUIRE,
                "tryReadLock(J", Role.SHARED_ACQUIRE,
                "releaseWrite(", Role.RELEASE,
                "unlockRead(", Role.SHARED_RELEASE,
                "tryUnlockRead(", Role.SHARED_RELEASE,
                "unstampedUnlockRead(", Role.SHARED_RELEASE,
                "tryWriteLock()", Role.TRY,
                "tryReadLock()", Role.SHARED_TRY);
        Map<String, Map<String, Role>> roles = new HashMap<>();
        roles.put(LOCKS + "AbstractQueuedSynchronizer", queued);
        roles.put(LOCKS + "AbstractQueuedLongSynchronizer", queued);
        roles.put(LOCKS + "StampedLock", stamped);
        roles.put(LOCKS + "ReentrantLock$Sync", Map.of("tryLock()", Role.TRY));
        roles.put(
                LOCKS + "ReentrantReadWriteLock$Sync",
                Map.of("tryWriteLock()", Role.TRY, "tryReadLock()", Role.SHARED_TRY));
        roles.put(LOCKS + "LockSupport", Map.of("park", Role.PARK, "unpark(", Role.UNPARK));
        roles.put(SEMAPHORE, Map.of("tryAcquire()", Role.SHARED_TRY, "tryAcquire(I)", Role.SHARED_TRY));
        roles.put(PROBE_API + "LockProbe", Map.of("startWait(", Role.PROBE_WAIT_START));
        roles.put(PROBE_API + "Wait", Map.of("close(", Role.PROBE_WAIT_END));
        roles.put("jdk/jfr/internal/StringPool", Map.of("addString(", Role.WITHIN_EVENT));
        // Before JDK 24 a virtual thread is never unmounted on a monitor.
        if (Runtime.version().feature() >= 24) {
            roles.put("java/lang/VirtualThread", Map.of("afterYield(", Role.UNMOUNT, "runContinuation(", Role.MOUNT));
        }
        return roles;
    }

    static boolean isKnownClass(String className) {
        return ROLES.containsKey(className);
    }

    /** Returns whether the method has a role, and so is to get no other hooks. */
    boolean instrument() {
        Role role = findRole();
        if (owner.name.startsWith(LOCKS)) {
            instrumentStateWord(role == Role.SLOW_PATH);
        }
        if (role == null) {
            return false;
        }
        switch (role) {
            case SLOW_PATH -> {
                AbstractInsnNode node = hasObjectArgument() ? load(1) : instruction(Opcodes.ACONST_NULL);
                surround(listOf(loadThis(), node, invokeHook("onAcquireStart", "(OO)O")), "onAcquireEnd");
            }
            case PARK -> {
                AbstractInsnNode blocker = hasObjectArgument() ? load(0) : instruction(Opcodes.ACONST_NULL);
                AbstractInsnNode isTimed = push(method.name.equals("park") ? 0 : 1);
                surround(listOf(blocker, isTimed, invokeHook("onParkStart", "(OZ)O")), "onParkEnd");
            }
            case RELEASE, SHARED_RELEASE -> instrumentRelease(role == Role.SHARED_RELEASE);
            case SHARED_ACQUIRE -> instrumentSharedAcquire();
            case TRY, TIMED_TRY -> instrumentTry(role == Role.TIMED_TRY);
            case SHARED_TRY, TIMED_SHARED_TRY -> {
                instrumentTry(role == Role.TIMED_SHARED_TRY);
                instrumentSharedAcquire();
            }
            case SIGNAL -> {
                String thread = "Ljava/lang/Thread;";
                AbstractInsnNode waiter = new FieldInsnNode(Opcodes.GETFIELD, owner.name + "$Node", "waiter", thread);
                editor.insertAtEntry(listOf(loadThis(), load(1), waiter, invokeHook("onSignal", "(OH)V")));
            }
            case UNPARK -> editor.insertAtEntry(listOf(load(0), invokeHook("onUnpark", "(H)V")));
            case UNMOUNT -> editor.insertAtEntry(listOf(loadThis(), invokeHook("onUnmount", "(H)V")));
            case MOUNT -> editor.insertAtEntry(listOf(loadThis(), invokeHook("onMount", "(H)V")));
            case WITHIN_EVENT -> surround(listOf(invokeHook("onSuppressionStart", "()O")), "onSuppressionEnd");
            case PROBE_WAIT_START ->
                editor.insertAtEntry(listOf(invokeHook("onSuppressionStart", "()O"), instruction(Opcodes.POP)));
            case PROBE_WAIT_END ->
                editor.insertAtEntry(listOf(new LdcInsnNode(""), invokeHook("onSuppressionEnd", "(O)V")));
        }
        return true;
    }

    private @Nullable Role findRole() {
        for (Map.Entry<String, Role> entry :
                ROLES.getOrDefault(owner.name, Map.of()).entrySet()) {
            if ((method.name + method.desc).startsWith(entry.getKey())) {
                return entry.getValue();
            }
        }
        return null;
    }

    private boolean hasObjectArgument() {
        return method.desc.startsWith("(L");
    }

    /** Counts the failed updates of a lock's state word, and the spins of its slow path. */
    private void instrumentStateWord(boolean isSlowPath) {
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (insn instanceof MethodInsnNode call
                    && Instructions.isUnsafeCas(call)
                    && !call.name.contains("Reference")) {
                editor.insertAfter(call, listOf(instruction(Opcodes.DUP), invokeHook("onStateCas", "(Z)V")));
            } else if (isSlowPath && Instructions.isSpinHint(insn)) {
                editor.insertBefore(insn, listOf(new LdcInsnNode(""), invokeHook("onSpinHint", "(T)V")));
            }
        }
    }

    /** Runs {@code start} at the entry, and passes its token to {@code endHook} on every way out. */
    private void surround(InsnList start, String endHook) {
        int token = editor.createTokenLocal();
        start.add(store(token));
        editor.insertAtEntry(start);
        for (AbstractInsnNode exit : editor.findReturns()) {
            editor.insertBefore(exit, listOf(load(token), invokeHook(endHook, "(O)V")));
        }
        editor.insertOnThrow(listOf(load(token), invokeHook(endHook, "(O)V")));
    }

    /** The blame is claimed before the release, while the lock is still this thread's, and committed after it. */
    private void instrumentRelease(boolean isShared) {
        int token = editor.createTokenLocal();
        InsnList start = loadLockAndContention();
        start.add(listOf(push(isShared ? 1 : 0), invokeHook("onReleaseStart", "(OZZ)O"), store(token)));
        editor.insertAtEntry(start);
        boolean returnsIsFree = !isShared && method.desc.endsWith("Z");
        for (AbstractInsnNode exit : editor.findReturns()) {
            AbstractInsnNode isReleased = returnsIsFree ? instruction(Opcodes.DUP) : push(1);
            editor.insertBefore(exit, listOf(isReleased, load(token), invokeHook("onReleaseEnd", "(ZO)V")));
        }
    }

    private void instrumentSharedAcquire() {
        for (AbstractInsnNode exit : editor.findReturns()) {
            InsnList acquired = loadLockAndContention();
            acquired.add(invokeHook("onSharedAcquire", "(OZ)V"));
            editor.insertBefore(exit, acquired);
        }
    }

    private void instrumentTry(boolean isTimed) {
        boolean returnsStamp = method.desc.endsWith("J");
        for (AbstractInsnNode exit : editor.findReturns()) {
            InsnList tried = listOf(instruction(returnsStamp ? Opcodes.DUP2 : Opcodes.DUP));
            tried.add(loadLock());
            if (isTimed) {
                tried.add(new VarInsnNode(Opcodes.LLOAD, 1 + Type.getArgumentTypes(method.desc)[0].getSize()));
            }
            tried.add(invokeHook("onTry", isTimed ? "(ZOJ)V" : returnsStamp ? "(JO)V" : "(ZO)V"));
            editor.insertBefore(exit, tried);
        }
    }

    /** Pushes the object on which the lock's waiters park. */
    private InsnList loadLock() {
        InsnList code = listOf(loadThis());
        if (owner.name.equals(SEMAPHORE)) {
            code.add(new FieldInsnNode(Opcodes.GETFIELD, SEMAPHORE, "sync", 'L' + SEMAPHORE + "$Sync;"));
        }
        return code;
    }

    /** Pushes the lock, and whether it has a queue, which it gets when a thread first waits for it. */
    private InsnList loadLockAndContention() {
        InsnList code = loadLock();
        code.add(instruction(Opcodes.DUP));
        if (owner.name.equals(LOCKS + "StampedLock")) {
            code.add(new FieldInsnNode(Opcodes.GETFIELD, owner.name, "head", 'L' + owner.name + "$Node;"));
            code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "java/util/Objects", "nonNull", "(Ljava/lang/Object;)Z"));
        } else {
            String synchronizer = owner.name.equals(SEMAPHORE) ? LOCKS + "AbstractQueuedSynchronizer" : owner.name;
            code.add(new MethodInsnNode(Opcodes.INVOKEVIRTUAL, synchronizer, "hasContended", "()Z"));
        }
        return code;
    }
}
