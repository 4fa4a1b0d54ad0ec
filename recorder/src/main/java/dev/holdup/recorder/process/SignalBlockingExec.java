package dev.holdup.recorder.process;

import java.lang.foreign.Arena;
import java.util.List;

/**
 * Blocks every {@link Signal}, and replaces this process with the program that its arguments name.
 *
 * <p>{@link SignalMonitor} needs them blocked in every thread, and a JVM's threads inherit the mask from before it
 * starts. A shell cannot set a mask, and {@code sun.misc.Signal} refuses SIGQUIT, with which users ask for a thread dump.
 */
public final class SignalBlockingExec {
    private SignalBlockingExec() {}

    static void main(String[] command) {
        Arena arena = Arena.global();
        int sigBlock = Signal.isLinux() ? 0 : 1;
        LibC.callChecked("pthread_sigmask", sigBlock, Signal.allocateFullSet(arena));
        LibC.callChecked(
                "execv", LibC.allocateString(arena, command[0]), LibC.allocateStringArray(arena, List.of(command)));
    }
}
