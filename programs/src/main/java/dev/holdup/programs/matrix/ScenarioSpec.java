package dev.holdup.programs.matrix;

/**
 * One cell of the matrix.
 *
 * @param index unique within a program; it also seeds the scenario's random pauses
 * @param holdMicros the mean length of a long hold; a short hold is a tenth of it
 * @param startsEarly whether the long holder enters its method, or begins a hold that never ends, when the program
 *     starts, and so before an attach
 */
public record ScenarioSpec(
        int index,
        LockKind lockKind,
        HoldEnd holdEnd,
        HolderActivity activity,
        int holdMicros,
        boolean isVirtual,
        boolean startsEarly) {

    public String getClassName() {
        return "Scenario" + index;
    }

    public boolean isEndless() {
        return holdEnd == HoldEnd.NEVER;
    }

    @Override
    public String toString() {
        return String.join(
                " ",
                getClassName(),
                lockKind.name(),
                holdEnd.name(),
                activity.name(),
                holdMicros + "us",
                isVirtual ? "virtual" : "platform",
                startsEarly ? "early" : "late");
    }
}
