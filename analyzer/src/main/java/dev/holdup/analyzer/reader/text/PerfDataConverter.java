package dev.holdup.analyzer.reader.text;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.AggregatedInput.Dataset;
import dev.holdup.analyzer.reader.InputSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.IOFunction;

/** Converts a binary perf.data file to text with {@code perf script}, which unwinds its stacks and resolves symbols. */
final class PerfDataConverter {
    private static final byte[] LITTLE_ENDIAN_MAGIC = "PERFILE2".getBytes(US_ASCII);
    private static final byte[] BIG_ENDIAN_MAGIC = "2ELIFREP".getBytes(US_ASCII);

    /** With DWARF unwinding each sample has a copy of the stack, and those of a tight loop compress 220-fold. */
    private static final int MAX_EXPANSION = 800;

    private PerfDataConverter() {}

    static boolean matches(InputSource source) {
        return source.startsWith(LITTLE_ENDIAN_MAGIC) || source.startsWith(BIG_ENDIAN_MAGIC);
    }

    /** Streams perf's output for {@code source} through {@code textReader}, and returns its result. */
    static List<Dataset> convert(
            InputSource source, IOFunction<InputSource, List<Dataset>> textReader, List<Warning> warnings)
            throws IOException {
        Path errorFile = Files.createTempFile("holdup-", ".log");
        try {
            Process perf = startPerfScript(source, errorFile);
            try (InputStream output = perf.getInputStream();
                    InputSource text = new InputSource(source.name(), output, null)) {
                List<Dataset> datasets = textReader.apply(text);
                boolean failed = perf.onExit().join().exitValue() != 0;
                String error = new String(Files.readAllBytes(errorFile), UTF_8)
                        .lines()
                        .findFirst()
                        .orElse("it contains no samples");
                if (datasets.isEmpty()) {
                    throw new InputException("perf cannot convert " + source.name() + ": " + error);
                }
                if (failed) {
                    warnings.add(new InputWarning.PartialConversion(source.name(), error));
                }
                return datasets;
            } finally {
                perf.destroy();
            }
        } finally {
            Files.delete(errorFile);
        }
    }

    private static Process startPerfScript(InputSource source, Path errorFile) throws IOException {
        String path = source.getSeekableFile(MAX_EXPANSION).toAbsolutePath().toString();
        // Without --force perf refuses another user's file. Inlined frames would cost an addr2line call per address.
        // By default perf stops unwinding at 127 frames.
        String maxStack = "--max-stack=" + DistinctStacks.MAX_DEPTH;
        ProcessBuilder perf = new ProcessBuilder(
                        "perf", "script", "-i", path, "--force", "--no-inline", "--show-lost-events", maxStack)
                .redirectError(errorFile.toFile());
        try {
            return perf.start();
        } catch (IOException e) {
            throw new InputException(
                    source.name() + " is a perf.data file, and perf is not installed. On the machine that recorded it,"
                            + " run 'perf script -i perf.data > profile.txt', and pass that file.",
                    e);
        }
    }
}
