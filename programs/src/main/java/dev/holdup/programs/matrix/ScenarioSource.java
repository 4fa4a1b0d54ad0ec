package dev.holdup.programs.matrix;

import java.util.Collections;
import java.util.List;

/** Writes a scenario as a Java class, so that it has its own lock field and call sites, in the usual idiom. */
public final class ScenarioSource {
    public static final String PACKAGE = "generated";

    private static final String LONG_ACQUISITION_MARKER = " // long acquisition";

    private final ScenarioSpec spec;
    private final String text;

    public ScenarioSource(ScenarioSpec spec) {
        this.spec = spec;
        this.text = formatClass();
    }

    public String getText() {
        return text;
    }

    /** The 1-based line at which {@code holdLong} acquires the lock. */
    public int getLongAcquisitionLine() {
        return (int)
                text.substring(0, text.indexOf(LONG_ACQUISITION_MARKER)).lines().count();
    }

    private String formatClass() {
        return """
                package %s;

                import dev.holdup.programs.matrix.*;
                import java.util.concurrent.*;
                import java.util.concurrent.locks.*;

                public final class %s extends Scenario {
                %s
                    public %s() {
                        super(new ScenarioSpec(%s, LockKind.%s, HoldEnd.%s, HolderActivity.%s, %s, %s, %s));
                    }

                    @Override
                    protected void holdLong() throws InterruptedException, TimeoutException {
                %s    }

                    @Override
                    protected void holdShort() throws InterruptedException {
                %s    }
                }
                """.formatted(
                        PACKAGE,
                        spec.getClassName(),
                        formatFields().indent(4),
                        spec.getClassName(),
                        spec.index(),
                        spec.lockKind(),
                        spec.holdEnd(),
                        spec.activity(),
                        spec.holdMicros(),
                        spec.isVirtual(),
                        spec.startsEarly(),
                        formatLongHold().indent(8),
                        formatShortHold().indent(8));
    }

    private String formatFields() {
        String lockField = switch (spec.lockKind()) {
            case MONITOR, STRIPED_MONITOR -> formatLockField("Object", "");
            case UNFAIR_LOCK, STRIPED_LOCK -> formatLockField("ReentrantLock", "");
            case FAIR_LOCK -> formatLockField("ReentrantLock", "true");
            case READ_LOCK, WRITE_LOCK -> formatLockField("ReentrantReadWriteLock", "");
            case STAMPED_READ_LOCK, STAMPED_WRITE_LOCK -> formatLockField("StampedLock", "");
            case SEMAPHORE -> formatLockField("Semaphore", "1");
        };
        if (spec.holdEnd() != HoldEnd.AWAIT) {
            return lockField;
        }
        String conditions = isStriped()
                ? "java.util.Arrays.stream(locks).map(Lock::newCondition).toArray(Condition[]::new)"
                : "{lock.newCondition()}";
        return lockField + "\nprivate final Condition[] conditions = " + conditions + ";";
    }

    private String formatLockField(String type, String arguments) {
        List<String> instances =
                Collections.nCopies(spec.lockKind().getStripeCount(), "new " + type + "(" + arguments + ")");
        return isStriped()
                ? "private final " + type + "[] locks = {" + String.join(", ", instances) + "};"
                : "private final " + type + " lock = " + instances.get(0) + ";";
    }

    private String formatLongHold() {
        String ending = switch (spec.holdEnd()) {
            case RETURN, NEVER -> "acquisition.markReleased();";
            case EXCEPTION -> """
                    TimeoutException timeout = new TimeoutException();
                    acquisition.markReleased();
                    throw timeout;""";
            case WAIT -> formatReentry(formatLockExpression() + ".wait();");
            case AWAIT -> formatReentry("conditions[acquisition.stripe].await();");
        };
        String hold = formatCriticalSection(true, "performLongActivity();\n" + ending);
        if (!spec.startsEarly() || spec.isEndless()) {
            return hold;
        }
        String iteration = spec.holdEnd() == HoldEnd.EXCEPTION
                ? "try {\n" + hold.indent(4) + "} catch (TimeoutException expected) {\n    continue;\n}"
                : hold;
        return "while (awaitNextLongHold()) {\n" + iteration.indent(4) + "}";
    }

    private static String formatReentry(String waitStatement) {
        return """
                Acquisition reentry = prepareReentry(acquisition);
                while (!reentry.isRequested()) {
                    %s
                }
                reentry.markAcquired();
                reentry.markReleased();""".formatted(waitStatement);
    }

    private String formatShortHold() {
        String signal = switch (spec.holdEnd()) {
            case RETURN, EXCEPTION, NEVER -> "";
            case WAIT -> formatSignal(formatLockExpression() + ".notify();");
            case AWAIT -> formatSignal("conditions[acquisition.stripe].signal();");
        };
        return formatCriticalSection(false, signal + "performShortActivity();\nacquisition.markReleased();");
    }

    private static String formatSignal(String signalStatement) {
        return "if (requestReentry(acquisition)) {\n    " + signalStatement + "\n}\n";
    }

    private String formatCriticalSection(boolean isLong, String statements) {
        String lock = formatLockExpression();
        String marker = isLong ? LONG_ACQUISITION_MARKER : "";
        String request = "Acquisition acquisition = request" + (isLong ? "Long" : "Short") + "Hold();\n";
        String body = ("acquisition.markAcquired();\n" + statements).indent(4);
        String guarded = marker + "\ntry {\n" + body + "} finally {\n    ";
        boolean isReader =
                isLong == (spec.lockKind() == LockKind.READ_LOCK || spec.lockKind() == LockKind.STAMPED_READ_LOCK);
        String mode = isReader ? ".readLock()" : ".writeLock()";
        return request
                + switch (spec.lockKind()) {
                    case MONITOR, STRIPED_MONITOR -> "synchronized (" + lock + ") {" + marker + "\n" + body + "}";
                    case UNFAIR_LOCK, FAIR_LOCK, STRIPED_LOCK -> lock + ".lock();" + guarded + lock + ".unlock();\n}";
                    case READ_LOCK, WRITE_LOCK -> lock + mode + ".lock();" + guarded + lock + mode + ".unlock();\n}";
                    case STAMPED_READ_LOCK, STAMPED_WRITE_LOCK ->
                        "long stamp = " + lock + mode + ";" + guarded + lock
                                + (isReader ? ".unlockRead" : ".unlockWrite") + "(stamp);\n}";
                    case SEMAPHORE -> lock + ".acquire();" + guarded + lock + ".release();\n}";
                };
    }

    private String formatLockExpression() {
        return isStriped() ? "locks[acquisition.stripe]" : "lock";
    }

    private boolean isStriped() {
        return spec.lockKind().getStripeCount() > 1;
    }
}
