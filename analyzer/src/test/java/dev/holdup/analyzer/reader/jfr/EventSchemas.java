package dev.holdup.analyzer.reader.jfr;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The event fields that {@link ChunkWriter} declares, as the JDK, async-profiler and the agent declare them. */
final class EventSchemas {
    private static final String THREAD_AND_STACK = "eventThread:Thread stackTrace:Stack ";
    private static final String LOCK = THREAD_AND_STACK + "lockClass:Class lock:int nameKey:int ";
    private static final String SAMPLED_LOCK = LOCK + "monitor:boolean monitorClass:String ";
    private static final String SAMPLE = "sampledThread:Thread stackTrace:Stack state:State ";

    private EventSchemas() {}

    /** Returns the type of each field, by field name. */
    static Map<String, String> getFields(String eventType) {
        return Stream.of(("startTime:long duration:long " + getDeclaration(eventType))
                        .trim()
                        .split(" ", -1))
                .map(field -> field.split(":", -1))
                .collect(Collectors.toMap(field -> field[0], field -> field[1]));
    }

    private static String getDeclaration(String eventType) {
        return switch (eventType) {
            case "holdup.Park", "holdup.Spin", "holdup.CasRetry", "holdup.FailedTry", "holdup.OtherWait" ->
                LOCK + "source:byte onRelease:boolean weight:float waited:long parked:long spins:long spinDelays:int"
                        + " parks:int casFailures:long failedTries:int";
            case "holdup.Hold" ->
                LOCK + "monitor:boolean shared:boolean weight:float seenHeld:long held:long blame:long debtBefore:long"
                        + " state:String blocker:int";
            case "holdup.Stack" -> "id:int frames:String";
            case "holdup.Contention" ->
                SAMPLED_LOCK + "period:long samples:int sampledWait:long handoff:long held:long free:long";
            case "holdup.OwnerSample" ->
                SAMPLED_LOCK + "holder:Thread stack:int holderDepth:int blame:long held:long state:String blocker:int";
            case "holdup.SampledWait" -> SAMPLED_LOCK + "waiter:Thread stack:int waited:long weight:float";
            case "holdup.UnseenHold" -> LOCK + "blame:long";
            case "holdup.OpenWait" ->
                LOCK + "monitor:boolean other:boolean monitorClass:String waiter:Thread waited:long waiterStack:String"
                        + " holder:Thread holderStack:String waiterStackId:int";
            case "holdup.Lock" ->
                LOCK + "name:String kind:String sharedAcquires:long exclusiveAcquires:long parks:long spinDelays:long";
            case "holdup.Recording" ->
                "schema:int pid:long jdk:String collector:String cpus:int sampler:String cpuInterval:long"
                        + " wallInterval:long eventBudget:int wakeupBudget:int mainClass:String";
            case "holdup.Wakeup" -> THREAD_AND_STACK + "waiter:Thread weight:float";
            case "holdup.Site" -> "role:String method:String firstLine:int lastLine:int name:String";
            case "holdup.Blocked" -> "waiter:Thread lock:int";
            case "holdup.MonitorSampling" -> "threshold:long weight:float";
            case "holdup.Operations" -> "count:long";
            case "holdup.Notice" -> "code:String message:String";
            case "jdk.JavaMonitorEnter" -> THREAD_AND_STACK + "monitorClass:Class previousOwner:Thread address:long";
            case "jdk.JavaMonitorWait" -> THREAD_AND_STACK + "monitorClass:Class notifier:Thread address:long";
            case "jdk.ThreadPark" -> THREAD_AND_STACK + "parkedClass:Class address:long";
            case "profiler.NativeLock" -> THREAD_AND_STACK + "address:long";
            case "jdk.VirtualThreadPinned" -> THREAD_AND_STACK;
            case "jdk.ExecutionSample" -> SAMPLE;
            case "profiler.WallClockSample" -> SAMPLE + "samples:int timeSpan:long";
            case "jdk.ThreadStart", "jdk.ThreadEnd" -> "thread:Thread";
            case "jdk.ActiveSetting" -> "id:long name:String value:String";
            case "jdk.DataLoss" -> "amount:long";
            case "jdk.GCPhasePause", "jdk.ActiveRecording" -> "";
            default -> throw new IllegalArgumentException("Event type " + eventType + " has no schema.");
        };
    }
}
