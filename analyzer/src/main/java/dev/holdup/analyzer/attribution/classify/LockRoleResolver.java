package dev.holdup.analyzer.attribution.classify;

import dev.holdup.analyzer.attribution.classify.LockRole.NameSource;
import dev.holdup.analyzer.attribution.stack.CodeSiteIndex;
import dev.holdup.analyzer.attribution.stack.JavaNames;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.ResourceType;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.CodeSite;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Derives a lock's role from a stack whose call site is located, and from the code sites along that stack. */
public final class LockRoleResolver {
    /** The JVM guards the initialization of each class with the monitor of an {@code int[]}. */
    static final String INITIALIZATION_MONITOR_CLASS = "int[]";

    private static final String UNKNOWN_MONITOR_TYPE = "monitor";

    /** The number of callers that are searched for the field of a lock that was passed as an argument. */
    private static final int MAX_PASSING_CALLERS = 3;

    private static final Pattern LOAD_METHOD = Pattern.compile("Loader\\w*\\.loadClass(OrNull)?$");

    private final CodeSiteIndex sites;

    public LockRoleResolver(CodeSiteIndex sites) {
        this.sites = sites;
    }

    /** Names a lock after {@code field}, or after its type and call site if {@code field} is empty. */
    static LockRole createRole(Stack stack, String field, String type, Lock.Kind kind) {
        if (!field.isEmpty()) {
            return new LockRole(new Lock(field, type, kind), NameSource.FIELD);
        }
        Frame callSite = stack.callSite();
        return new LockRole(
                new Lock(callSite == null ? type : type + " in " + callSite.shortMethod(), type, kind),
                NameSource.CALL_SITE);
    }

    static LockRole createInitializationRole() {
        return createClassRole("class initialization");
    }

    private static LockRole createClassRole(String name) {
        return new LockRole(
                new Lock(name, UNKNOWN_MONITOR_TYPE, Lock.Kind.OTHER, ResourceType.CLASS), NameSource.FIELD, name);
    }

    /** Whether a frame loads or initializes a class. */
    public static boolean isClassSetupFrame(Frame frame) {
        return frame.method().endsWith(".<clinit>")
                || LOAD_METHOD.matcher(frame.method()).find();
    }

    /** Whether a frame is the runtime's mechanism for blocking, and not the code that asked for the monitor. */
    static boolean isBlockingFrame(Frame frame) {
        String method = frame.method();
        return frame.kind() != Frame.Kind.JAVA
                || method.startsWith("java.lang.Object.wait")
                || method.startsWith("java.lang.VirtualThread.")
                || method.startsWith("jdk.internal.vm.");
    }

    public LockRole resolveAtCallSite(Stack stack, String type, Lock.Kind kind) {
        return createRole(stack, findField(stack), type, kind);
    }

    /** The call site's synchronized block names the monitor, unless a JDK frame above the call site is entering it. */
    public LockRole resolveMonitor(Stack stack, String lockClass) {
        String type = lockClass.isEmpty() ? UNKNOWN_MONITOR_TYPE : JavaNames.getSimpleName(lockClass);
        Frame entering = stack.frames().stream()
                .filter(frame -> !isBlockingFrame(frame))
                .findFirst()
                .orElse(null);
        if (entering != null && LOAD_METHOD.matcher(entering.method()).find()) {
            return createClassRole("class loading");
        }
        boolean isEnteredAtCallSite =
                stack.frames().subList(0, stack.callSiteIndex()).stream().allMatch(LockRoleResolver::isBlockingFrame);
        CodeSite block = isEnteredAtCallSite ? sites.find(stack.callSite(), CodeSite.Role.MONITOR) : null;
        if (block == null) {
            if (!sites.isEmpty() && lockClass.equals(INITIALIZATION_MONITOR_CLASS)) {
                return createInitializationRole();
            }
            return entering == null || isEnteredAtCallSite
                    ? resolveAtCallSite(stack, type, Lock.Kind.MONITOR)
                    : resolveJdkMonitor(stack, entering, lockClass, type);
        }
        String declaringClass = JavaNames.getQualifier(block.method());
        String field = block.lockName();
        boolean locksThisOrClass =
                field.isEmpty() ? block.firstLine() == 0 || declaringClass.equals(lockClass) : !field.contains(".");
        if (locksThisOrClass) {
            String name = lockClass.equals("java.lang.Class")
                    ? JavaNames.getSimpleName(declaringClass) + ".class"
                    : JavaNames.getSimpleName(lockClass.isEmpty() ? declaringClass : lockClass);
            return new LockRole(new Lock(name, type, Lock.Kind.MONITOR), NameSource.CLASS);
        }
        return createRole(stack, field.isEmpty() ? findField(stack) : field, type, Lock.Kind.MONITOR);
    }

    /** The caller's field names an object that the caller has, such as a {@code Hashtable}, but not the JDK's own lock. */
    private LockRole resolveJdkMonitor(Stack stack, Frame entering, String lockClass, String type) {
        String declaringClass = JavaNames.getQualifier(entering.method());
        CodeSite block = sites.find(entering, CodeSite.Role.MONITOR);
        String name;
        if (lockClass.equals("java.lang.Class")) {
            name = JavaNames.getSimpleName(declaringClass) + ".class";
        } else if (lockClass.equals("java.lang.Object") && findField(stack).isEmpty()) {
            name = block != null && block.lockName().contains(".")
                    ? block.lockName()
                    : type + " in " + entering.shortMethod();
        } else {
            return resolveAtCallSite(stack, type, Lock.Kind.MONITOR);
        }
        return new LockRole(new Lock(name, type, Lock.Kind.MONITOR), NameSource.CLASS);
    }

    /** Returns the field of a loop. The caller's field identifies a loop in the JDK better than the loop's own. */
    String findLoopField(@Nullable CodeSite loop, Stack stack, boolean isInImplementation) {
        String callerField = findField(stack);
        return loop == null || loop.lockName().isEmpty() || (isInImplementation && !callerField.isEmpty())
                ? callerField
                : loop.lockName();
    }

    /** Returns the field from which the call site's lock was read, or an empty string. */
    String findField(Stack stack) {
        List<Frame> frames = stack.frames();
        int endIndex = Math.min(frames.size(), stack.callSiteIndex() + MAX_PASSING_CALLERS + 1);
        for (int i = stack.callSiteIndex(); i < endIndex; i++) {
            CodeSite call = sites.find(frames.get(i), CodeSite.Role.CALL);
            if (call != null && !call.lockName().isEmpty()) {
                return call.lockName();
            }
            if (sites.find(frames.get(i), CodeSite.Role.PASSED) == null) {
                break;
            }
        }
        return "";
    }
}
