package dev.holdup.agent.session;

import dev.holdup.agent.spool.Directories;
import dev.holdup.agent.spool.Failures;
import dev.holdup.agent.spool.JvmDirectory;
import dev.holdup.agent.spool.Notice;
import dev.holdup.agent.spool.RecordingAssembler;
import dev.holdup.agent.spool.RecordingOutput;
import dev.holdup.agent.spool.Spool;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The receiver of a session's spool: the CLI, or a file that the standalone agent assembles. */
sealed interface Destination {
    String STOPPED_EARLY_NOTICE = "stopped-early";

    Spool spool();

    JvmDirectory jvmDirectory();

    /** Returns true once for each request by the user to save the recording so far. */
    default boolean pollSaveRequest() {
        return false;
    }

    /** Delivers the recording so far. The spool does not change during the call. */
    default void saveSnapshot() {}

    /** Delivers the complete recording. */
    void finish();

    /** Signals that the agent has nothing left to undo in this JVM. */
    default void releaseLivenessLock() {}

    void reportStartFailure(String cause);

    /** The CLI assembles the file and prints the notices, so the agent prints nothing. */
    record Cli(Spool spool, JvmDirectory jvmDirectory, Closeable livenessLock) implements Destination {
        static Cli open(Spool spool) throws IOException {
            JvmDirectory jvmDirectory = JvmDirectory.create(spool);
            return new Cli(spool, jvmDirectory, jvmDirectory.acquireLivenessLock());
        }

        @Override
        public void finish() {
            try {
                jvmDirectory.markFinished();
            } catch (IOException e) {
                jvmDirectory.writeNotice(
                        STOPPED_EARLY_NOTICE, "The recording did not end cleanly: " + Failures.describe(e) + ".");
            }
            if (spool.isAbandoned()) {
                Directories.deleteRecursively(spool.directory());
            }
        }

        @Override
        public void releaseLivenessLock() {
            try {
                livenessLock.close();
            } catch (IOException e) {
                // The CLI waits for the lock with a timeout.
            }
        }

        @Override
        public void reportStartFailure(String cause) {
            jvmDirectory.writeNotice(
                    "not-recorded", "JVM " + jvmDirectory.getPid() + " was not recorded: " + cause + ".");
            finish();
            releaseLivenessLock();
        }
    }

    /** The spool is beside the output file, where it outlives a killed container. Only problems are printed. */
    record File(Spool spool, JvmDirectory jvmDirectory, RecordingOutput output, long maxBytes) implements Destination {
        private static final String SPOOL_INFIX = ".spool-";
        private static final Set<String> PRINTED_NOTICES =
                Set.of(STOPPED_EARLY_NOTICE, StackSampler.OTHER_PROFILER_NOTICE);

        static File open(Path file, long maxBytes) throws IOException {
            Path directory = Objects.requireNonNull(file.getParent());
            // First, because these spools may be what fills the file system.
            reportAbandonedSpools(directory);
            RecordingOutput output = new RecordingOutput(file, false);
            output.checkWritable();
            Spool spool = Spool.create(directory, file.getFileName() + SPOOL_INFIX);
            return new File(spool, JvmDirectory.create(spool), output, maxBytes);
        }

        /** Matches any output name, because a name with {@code %p} differs in each run. */
        private static void reportAbandonedSpools(Path directory) {
            List<Path> abandoned = Directories.listEntries(directory, "").stream()
                    .filter(entry -> entry.getFileName().toString().contains(SPOOL_INFIX))
                    .map(Spool::open)
                    .filter(spool -> !spool.listJvmDirectories().isEmpty() && spool.isAbandoned())
                    .map(Spool::directory)
                    .toList();
            if (!abandoned.isEmpty()) {
                String subject = abandoned.size() == 1
                        ? "an earlier run left an unsaved recording; delete it or save it"
                        : "earlier runs left " + abandoned.size() + " unsaved recordings in " + directory + "/*"
                                + SPOOL_INFIX + "*; delete them or save each one";
                printMessage(subject + " with: holdup record --recover " + abandoned.get(0));
            }
        }

        /** Writes to descriptor 2, because the program may have redirected {@code System.err} to its own log. */
        static void printMessage(String message) {
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8)
                    .println("holdup: " + message);
        }

        @Override
        public boolean pollSaveRequest() {
            return Path.of(output.path() + ".save").toFile().delete();
        }

        @Override
        public void saveSnapshot() {
            writeOutput();
        }

        @Override
        public void finish() {
            boolean isSaved = writeOutput();
            if (!isSaved) {
                printMessage("the data is kept; save it with: holdup record --recover " + spool.directory());
            }
            releaseSpool(isSaved);
        }

        @Override
        public void reportStartFailure(String cause) {
            printMessage("not recording: " + cause);
            releaseSpool(true);
        }

        private boolean writeOutput() {
            try {
                RecordingAssembler assembler = new RecordingAssembler(List.of(jvmDirectory), maxBytes);
                for (Notice notice : assembler.getNotices()) {
                    if (PRINTED_NOTICES.contains(notice.code())) {
                        printMessage(notice.message());
                    }
                }
                assembler.writeTo(output);
                return true;
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                printMessage("not saved: " + Failures.describe(e));
                return false;
            }
        }

        private void releaseSpool(boolean shouldDelete) {
            try {
                if (shouldDelete) {
                    spool.delete();
                } else {
                    spool.releaseOwnership();
                }
            } catch (IOException e) {
                printMessage(Failures.describe(e));
            }
        }
    }
}
