package dev.holdup.agent.spool;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One JVM's part of a spool: its segments, notices and state markers. The file names are a format, because {@code record
 * --recover} reads the spools of earlier releases.
 */
public record JvmDirectory(Path directory) {
    /** The file in JFR's repository that holds the disk space for the next chunk. */
    public static final String RESERVATION_FILE = "holdup-reservation";

    static final String PREFIX = "jvm-";

    private static final String SEGMENT_PREFIX = "segment-";
    private static final String NOTICE_PREFIX = "notice-";
    private static final String LIVENESS_LOCK_FILE = "alive";
    private static final String AGENTLESS_MARKER = "agentless";
    private static final String STARTED_MARKER = "started";
    private static final String FINISHED_MARKER = "finished";
    private static final String REPOSITORY_LINK = "repository";

    /** The JDK's and the sampler's chunks for one time interval. Deleting one never separates waits from samples. */
    public record Segment(Path directory) {
        private static final String JDK_CHUNK_PREFIX = "jdk-";

        public long getStartMillis() {
            return Long.parseLong(directory.getFileName().toString().substring(SEGMENT_PREFIX.length()));
        }

        public Path getSamplesFile() {
            return directory.resolve("samples.jfr");
        }

        public Path getJdkChunkFile(int index) {
            // Names of equal length sort numerically.
            return directory.resolve(JDK_CHUNK_PREFIX + (1_000_000_000 + index) + ".jfr");
        }

        List<Path> listJdkChunkFiles() {
            return Directories.listEntries(directory, JDK_CHUNK_PREFIX);
        }

        public long getSize() {
            return Directories.getSize(directory);
        }
    }

    /** Creates the directory of the current JVM. */
    public static JvmDirectory create(Spool spool) throws IOException {
        return create(spool, System.currentTimeMillis(), ProcessHandle.current().pid());
    }

    /** Creates the directory of a JVM that ran without the agent, with only JFR and async-profiler flags. */
    public static JvmDirectory createAgentless(Spool spool, long startMillis, long pid) throws IOException {
        JvmDirectory jvm = create(spool, startMillis, pid);
        Files.createFile(jvm.directory.resolve(AGENTLESS_MARKER));
        return jvm;
    }

    private static JvmDirectory create(Spool spool, long startMillis, long pid) throws IOException {
        return new JvmDirectory(Files.createDirectory(spool.directory().resolve(PREFIX + startMillis + "-" + pid)));
    }

    boolean isAgentless() {
        return Files.exists(directory.resolve(AGENTLESS_MARKER));
    }

    public String getPid() {
        String name = directory.getFileName().toString();
        return name.substring(name.lastIndexOf('-') + 1);
    }

    public Segment createSegment() throws IOException {
        return createSegment(System.currentTimeMillis());
    }

    public Segment createSegment(long startMillis) throws IOException {
        return new Segment(Files.createDirectory(directory.resolve(SEGMENT_PREFIX + startMillis)));
    }

    /** Returns the segments, oldest first. */
    public List<Segment> listSegments() {
        return Directories.listEntries(directory, SEGMENT_PREFIX).stream()
                .map(Segment::new)
                .toList();
    }

    /** Replaces any earlier notice with the same code. Returns false if the file cannot be written. */
    public boolean writeNotice(String code, String message) {
        try {
            Files.writeString(directory.resolve(NOTICE_PREFIX + code), message);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    public List<Notice> readNotices() throws IOException {
        List<Notice> notices = new ArrayList<>();
        for (Path file : Directories.listEntries(directory, NOTICE_PREFIX)) {
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                String code = file.getFileName().toString().substring(NOTICE_PREFIX.length());
                String message = Files.readString(file);
                // A full file system can create a file, but not store its content.
                notices.add(new Notice(
                        code,
                        message.isEmpty()
                                ? "The recording is incomplete (" + code + "): its temporary file system was full."
                                : message));
            }
        }
        return notices;
    }

    /** The agent holds this lock while it may write here or has instrumentation to remove. */
    public Closeable acquireLivenessLock() throws IOException {
        return new LivenessFileLock(directory.resolve(LIVENESS_LOCK_FILE));
    }

    /** Must be called from another process than the recorded JVM. */
    public boolean isRecording() {
        return LivenessFileLock.isHeld(directory.resolve(LIVENESS_LOCK_FILE));
    }

    public void markStarted() throws IOException {
        Files.createFile(directory.resolve(STARTED_MARKER));
    }

    public boolean isStarted() {
        return Files.exists(directory.resolve(STARTED_MARKER));
    }

    public void markFinished() throws IOException {
        Files.write(directory.resolve(FINISHED_MARKER), new byte[0]);
    }

    public boolean isFinished() {
        return Files.exists(directory.resolve(FINISHED_MARKER));
    }

    /** Records JFR's repository while it has no data of another recording. A JVM that is killed does not delete it. */
    public void linkRepository(Path repository) throws IOException {
        unlinkRepository();
        Files.createSymbolicLink(directory.resolve(REPOSITORY_LINK), repository);
    }

    public void unlinkRepository() throws IOException {
        Files.deleteIfExists(directory.resolve(REPOSITORY_LINK));
    }

    /** Deletes the linked repository of a terminated JVM. Another process created the link, so it is validated. */
    public void deleteRepository() throws IOException {
        Path link = directory.resolve(REPOSITORY_LINK);
        if (Files.isSymbolicLink(link) && Files.exists(link)) {
            Path repository = link.toRealPath();
            if (repository.toString().endsWith("_" + getPid())
                    && Files.getOwner(repository).equals(Files.getOwner(link, LinkOption.NOFOLLOW_LINKS))) {
                for (Path file : Directories.listEntries(repository, "")) {
                    if (file.toString().endsWith(".jfr") || file.endsWith(RESERVATION_FILE)) {
                        Files.delete(file);
                    }
                }
                repository.toFile().delete();
            }
        }
    }
}
