package dev.holdup.recorder.process;

import java.lang.foreign.Arena;
import java.util.Set;

/**
 * How a process ended.
 *
 * @param code as a shell's {@code $?} shows it: the exit code, or 128 plus the number of the signal
 */
public record ExitStatus(int code, boolean isSignalled) {
    private static final int SIGNAL_OFFSET = 128;

    /** SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGALRM and SIGTERM: those that dump no core, and have one number everywhere. */
    private static final Set<Integer> REPEATABLE_SIGNALS = Set.of(1, 2, 9, 13, 14, 15);

    static ExitStatus ofWaitStatus(int waitStatus) {
        int signal = waitStatus & 0x7f;
        return signal == 0
                ? new ExitStatus((waitStatus >> 8) & 0xff, false)
                : new ExitStatus(SIGNAL_OFFSET + signal, true);
    }

    /**
     * Ends Holdup by the signal that ended the process, or else returns the code to exit with. A shell leaves a loop at
     * Ctrl-C only if its child was killed by SIGINT, and a service manager takes exit code 143 for a failure.
     */
    public int propagate() {
        int signal = code - SIGNAL_OFFSET;
        if (isSignalled && REPEATABLE_SIGNALS.contains(signal)) {
            long defaultActionOrEmptySet = LibC.allocateStruct(Arena.global(), 0);
            int sigSetMask = Signal.isLinux() ? 2 : 3;
            LibC.call("sigaction", signal, defaultActionOrEmptySet);
            LibC.call("pthread_sigmask", sigSetMask, defaultActionOrEmptySet);
            LibC.call("raise", signal);
        }
        return code;
    }
}
