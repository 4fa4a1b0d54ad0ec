package dev.holdup.recorder;

import dev.holdup.agent.launch.AgentlessRecording;
import dev.holdup.agent.spool.JvmDirectory;
import dev.holdup.agent.spool.RecordingAssembler;
import dev.holdup.agent.spool.Spool;
import dev.holdup.recorder.process.Polling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Moves the files of JVMs that ran without the agent into the spool's layout, so that they are assembled like the rest. */
final class AgentlessImporter {
    /** After {@code --duration}, such a JVM stops recording by its own timer, which counts whole seconds. */
    private static final Duration COMPLETION_TIMEOUT = Duration.ofSeconds(5);

    private AgentlessImporter() {}

    /** Returns, for each cause for which a command ran without the agent, a sentence that says what was recorded. */
    static Map<String, String> importAll(Spool spool) throws IOException {
        Polling.waitUntil(
                () -> AgentlessRecording.listIn(spool).stream().allMatch(AgentlessImporter::isComplete),
                COMPLETION_TIMEOUT);
        Map<String, String> sentences = new LinkedHashMap<>();
        for (AgentlessRecording recording : AgentlessRecording.listIn(spool)) {
            String subject = "A JVM ran unrecorded";
            String consequence = "";
            for (long pid : recording.listPids()) {
                boolean hasJfr = RecordingAssembler.startsWithCompleteChunk(recording.getJfrFile());
                if (importJvm(spool, recording, pid, hasJfr)) {
                    subject = "A JVM was recorded by " + (hasJfr ? "JFR and " : "") + "async-profiler alone";
                    consequence = " Its spins, CAS retries and lock names are missing.";
                }
            }
            String cause = recording.readCause();
            sentences.put(cause, subject + ": " + cause + "." + consequence);
        }
        return sentences;
    }

    private static boolean isComplete(AgentlessRecording recording) {
        Path jfrFile = recording.getJfrFile();
        return recording.listPids().stream()
                .filter(pid -> ProcessHandle.of(pid).isPresent())
                .allMatch(pid -> RecordingAssembler.startsWithCompleteChunk(recording.getSamplesFile(pid))
                        && (!Files.exists(jfrFile) || RecordingAssembler.startsWithCompleteChunk(jfrFile)));
    }

    /** Returns false if async-profiler left no readable file, as after {@code kill -9}. */
    private static boolean importJvm(Spool spool, AgentlessRecording recording, long pid, boolean hasJfr)
            throws IOException {
        Path samples = recording.getSamplesFile(pid);
        long startMillis = Files.readAttributes(samples, BasicFileAttributes.class)
                .creationTime()
                .toMillis();
        JvmDirectory jvm = JvmDirectory.createAgentless(spool, startMillis, pid);
        if (!RecordingAssembler.startsWithCompleteChunk(samples)) {
            Files.delete(samples);
            jvm.writeNotice("not-recorded", "JVM " + pid + " did not exit normally, so async-profiler saved nothing.");
            jvm.markFinished();
            return false;
        }
        JvmDirectory.Segment segment = jvm.createSegment();
        Files.move(samples, segment.getSamplesFile());
        if (hasJfr) {
            Files.move(recording.getJfrFile(), segment.getJdkChunkFile(0));
        }
        jvm.markFinished();
        return true;
    }
}
