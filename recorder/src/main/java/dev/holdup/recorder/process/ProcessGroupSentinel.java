package dev.holdup.recorder.process;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Arrays;

/**
 * Tells a signal to the whole process group, such as Ctrl-C, from a signal to Holdup alone. The kernel does not say which
 * it was, so an idle shell in the group exits on any {@link Signal}. It also exits when Holdup does.
 */
final class ProcessGroupSentinel {
    private static final String SCRIPT = "trap exit "
            + Arrays.stream(Signal.values()).map(Signal::name).collect(joining(" "))
            + "; while read -r line; do echo; done";

    private Process shell = startShell();

    /** Whether the group has had a signal since the last call. A pending signal ends the shell before it can reply. */
    boolean wasSignalled() {
        if (isReplying()) {
            return false;
        }
        shell.destroy();
        shell = startShell();
        return true;
    }

    private boolean isReplying() {
        try {
            shell.getOutputStream().write('\n');
            shell.getOutputStream().flush();
            return shell.getInputStream().read() >= 0;
        } catch (IOException brokenPipe) {
            return false;
        }
    }

    private static Process startShell() {
        try {
            return new ProcessBuilder("/bin/sh", "-c", SCRIPT)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
