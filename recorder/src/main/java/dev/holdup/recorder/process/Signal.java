package dev.holdup.recorder.process;

import java.lang.foreign.Arena;
import java.util.Arrays;

/** The signals that Holdup receives in place of the command, and passes on. */
enum Signal {
    HUP(1, 1),
    INT(2, 2),
    QUIT(3, 3),
    USR1(10, 30),
    USR2(12, 31),
    ALRM(14, 14),
    TERM(15, 15),
    WINCH(28, 28);

    private final int number;

    Signal(int linuxNumber, int bsdNumber) {
        number = isLinux() ? linuxNumber : bsdNumber;
    }

    static boolean isLinux() {
        return System.getProperty("os.name").equals("Linux");
    }

    static Signal of(int number) {
        return Arrays.stream(values())
                .filter(signal -> signal.number == number)
                .findFirst()
                .orElseThrow();
    }

    /** The bit of signal {@code number} in a {@code sigset_t}, and in the masks of {@code /proc/PID/status}. */
    static long toMask(int number) {
        return 1L << (number - 1);
    }

    /** Returns the address of a {@code sigset_t} that holds all of these signals. */
    static long allocateFullSet(Arena arena) {
        long mask = 0;
        for (Signal signal : values()) {
            mask |= toMask(signal.number);
        }
        return LibC.allocateStruct(arena, mask);
    }

    int number() {
        return number;
    }

    boolean isTerminationRequest() {
        return this == HUP || this == INT || this == TERM;
    }
}
