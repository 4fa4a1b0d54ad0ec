package dev.holdup.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Median;

/**
 * Compares the throughput of two warm programs that take short turns, each stopped during the other's. A virtual machine
 * can change its speed twofold within a run, which whole runs in turn would take for a difference.
 */
final class AlternatingThroughput {
    private static final int TURN_MILLIS = 250;
    private static final int TURN_COUNT = 40;

    private AlternatingThroughput() {}

    /**
     * The median ratio of the subject's throughput to the peer's. Each must print it over as many milliseconds as a line
     * of input asks for.
     */
    static double measureRatio(Command subject, Command peer, int warmupSeconds) {
        try (MeasuredProcess first = new MeasuredProcess(subject.converse())) {
            first.measureThroughput(warmupSeconds * 1000);
            first.sendSignal("STOP");
            try (MeasuredProcess second = new MeasuredProcess(peer.converse())) {
                second.measureThroughput(warmupSeconds * 1000);
                // A recorder accumulates its event allowance while it is stopped, and spends it here.
                first.measureInsteadOf(second, 16 * TURN_MILLIS);
                double[] ratios = new double[TURN_COUNT];
                for (int turn = 0; turn < TURN_COUNT; turn++) {
                    double peerThroughput = second.measureInsteadOf(first, TURN_MILLIS);
                    ratios[turn] = first.measureInsteadOf(second, TURN_MILLIS) / peerThroughput;
                }
                return Median.withDefaults().evaluate(ratios);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record MeasuredProcess(Process process) implements AutoCloseable {
        /** The two overlap for a moment, since the host tends to move a core that falls idle. */
        double measureInsteadOf(MeasuredProcess other, int millis) throws IOException {
            sendSignal("CONT");
            other.sendSignal("STOP");
            return measureThroughput(millis);
        }

        double measureThroughput(int millis) throws IOException {
            process.outputWriter(UTF_8).append(millis + "\n").flush();
            String line = process.inputReader(UTF_8)
                    .lines()
                    .filter(output -> output.startsWith("ops/s "))
                    .findFirst()
                    .orElseThrow();
            return Double.parseDouble(line.substring("ops/s ".length()));
        }

        /** Reaches Holdup's own JVM too, whose cost belongs to the program that it records. */
        void sendSignal(String name) {
            Stream<Long> processIds = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                    .map(ProcessHandle::pid);
            Command.of("sh", "-c", "kill -s $0 $*; :", name, processIds.toList())
                    .output();
        }

        @Override
        public void close() throws IOException {
            sendSignal("CONT");
            process.getOutputStream().close();
            process.onExit().join();
        }
    }
}
