package dev.holdup.cli.command;

import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.report.WarningText;
import dev.holdup.analyzer.report.document.PlainText;
import dev.holdup.analyzer.report.document.Screen;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Standard output and standard error, in UTF-8 whatever the locale.
 *
 * <p>Java cannot tell which of its streams is a terminal, so the launcher says: the properties {@code holdup.stdout}
 * and {@code holdup.stderr} hold the terminal's width where the stream is one.
 */
public final class Terminal {
    private static final PrintStream ERR =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);

    private static boolean showsProgress;

    private Terminal() {}

    /** Unbuffered. Closing it leaves standard output open. */
    public static OutputStream out() {
        return new StandardOutput();
    }

    public static PrintStream err() {
        return ERR;
    }

    public static Screen outScreen() {
        return screen("holdup.stdout");
    }

    public static Screen errScreen() {
        return screen("holdup.stderr");
    }

    private static Screen screen(String property) {
        Integer columns = Integer.getInteger(property);
        if (columns == null) {
            return Screen.NONE;
        }
        boolean colour = System.getenv().getOrDefault("NO_COLOR", "").isEmpty() && !isDumb();
        return new Screen(columns > 0 ? columns : Screen.NONE.columns(), colour);
    }

    private static boolean isDumb() {
        return "dumb".equals(System.getenv("TERM"));
    }

    /** One line on standard error. */
    public static synchronized void say(String message) {
        progress("");
        ERR.println(PlainText.escape(message));
    }

    public static void warn(List<Warning> warnings) {
        for (Warning warning : warnings) {
            say("warning: " + WarningText.format(warning));
        }
    }

    /** Shows a line on a terminal until the next one replaces it, and nothing in a pipe. An empty one wipes it. */
    public static synchronized void progress(String message) {
        if (hasProgress() && (showsProgress || !message.isEmpty())) {
            String plain = PlainText.escape(message);
            ERR.print("\r\033[K"
                    + plain.substring(0, Math.min(plain.length(), errScreen().columns() - 1)));
            ERR.flush();
            showsProgress = !message.isEmpty();
        }
    }

    static boolean hasProgress() {
        return Integer.getInteger("holdup.stderr") != null && !isDumb();
    }

    /** Drops the rest once a reader such as {@code head} has had enough, so that the command keeps its status. */
    private static final class StandardOutput extends OutputStream {
        private static final int FILE_TYPE = 0xf000;
        private static final int PIPE = 0x1000;
        private static final int SOCKET = 0xc000;

        private final OutputStream out = new FileOutputStream(FileDescriptor.out);
        private boolean unread;

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            try {
                if (!unread) {
                    out.write(bytes, start, length);
                }
            } catch (IOException e) {
                int type = (Integer) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE;
                if (type != PIPE && type != SOCKET) {
                    throw e;
                }
                unread = true;
            }
        }
    }
}
