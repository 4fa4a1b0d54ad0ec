package dev.holdup.analyzer.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.Decompressor.ContentReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Resolves and opens the inputs on a command line: files, directories and standard input. */
public final class InputFiles {
    public static final String STANDARD_INPUT = "-";

    private static final String SUPPORTED_FORMATS =
            "Holdup reads JFR recordings, perf script text, collapsed stacks, LWLOCK_STATS and pgbench output.";

    /** JFR, perf.data, perf script, LWLOCK_STATS and pgbench, but not collapsed stacks, which Holdup also writes. */
    private static final String RECORDING_SIGNATURE =
            "(?m)\\AFLR\\x00|\\APERFILE2|^\\t *\\p{XDigit}+ .* \\(\\S+\\)\\r?$|shacq \\d+ exacq \\d|^tps = \\d";

    private InputFiles() {}

    /** Replaces each directory in {@code inputs} with the non-hidden files directly in it, sorted by name. */
    public static List<String> expand(List<String> inputs) {
        return inputs.stream().flatMap(input -> expandInput(input).stream()).toList();
    }

    private static List<String> expandInput(String input) {
        Path path = Path.of(input);
        if (input.equals(STANDARD_INPUT) || (Files.exists(path) && !Files.isDirectory(path))) {
            return List.of(input);
        }
        if (!Files.exists(path)) {
            throw new InputException(input + " does not exist. Pass a file, a directory, or - for standard input.");
        }
        try (Stream<Path> entries = Files.list(path)) {
            List<String> files = entries.filter(Files::isRegularFile)
                    .filter(file -> !file.getFileName().toString().startsWith("."))
                    .map(Path::toString)
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new InputException("The directory " + input + " contains no files. " + SUPPORTED_FORMATS);
            }
            return files;
        } catch (IOException e) {
            throw InputException.of("list " + input, e);
        }
    }

    /** Passes the decompressed content of {@code file} to {@code reader}. Returns whether it has a known format. */
    public static boolean read(String file, ContentReader reader, Consumer<Warning> warnings) {
        boolean isStandardInput = file.equals(STANDARD_INPUT);
        Path seekableFile = !isStandardInput && Files.isRegularFile(Path.of(file)) ? Path.of(file) : null;
        try (InputStream stream = isStandardInput ? System.in : new FileInputStream(file);
                InputSource source = new InputSource(file, stream, seekableFile)) {
            return new Decompressor(reader, warnings).read(source);
        } catch (IOException e) {
            throw InputException.of("read " + file, e);
        }
    }

    /** Returns whether {@code file} is raw profiling data, which only another run of the program could replace. */
    public static boolean isRecording(Path file) throws IOException {
        Pattern signature = Pattern.compile(RECORDING_SIGNATURE);
        ContentReader detector = content ->
                signature.matcher(new String(content.head(), ISO_8859_1)).find();
        try (InputStream stream = Files.newInputStream(file);
                InputSource source = new InputSource(file.toString(), stream, file)) {
            return new Decompressor(detector, _ -> {}).read(source);
        }
    }

    /** Returns the error for an {@code input} that contains nothing in a known format. */
    public static InputException createUnknownFormatError(String input) {
        Path path = Path.of(input);
        String cause;
        if (input.equals(STANDARD_INPUT)) {
            cause = "Standard input is empty or of no known format.";
        } else if (Files.isDirectory(path)) {
            cause = "No file in " + input + " is of a known format.";
        } else {
            boolean isEmpty = Files.isRegularFile(path) && path.toFile().length() == 0;
            cause = input + (isEmpty ? " is empty." : " is of no known format.");
        }
        return new InputException(cause + " " + SUPPORTED_FORMATS);
    }
}
