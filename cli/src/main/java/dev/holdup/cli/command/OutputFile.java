package dev.holdup.cli.command;

import dev.holdup.agent.spool.AtomicFile;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.reader.InputFiles;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes a file completely or not at all. */
public final class OutputFile {
    private OutputFile() {}

    /** Writes a result to {@code out}. */
    public interface Content<T> {
        void write(T out) throws IOException;
    }

    /** Refuses a path that cannot be written, one of the inputs, and without {@code force} any recording. */
    public static void check(Path file, List<String> inputs, boolean force) {
        try {
            if (Files.isDirectory(file)) {
                throw new InputException(file + " is a directory. Give -o the name of a file.");
            }
            if (Files.isRegularFile(file)) {
                checkReplaceable(file, inputs, force);
            } else if (Files.exists(file)) {
                return;
            }
            Path directory = resolveLink(file).resolveSibling(".");
            if (!Files.isDirectory(directory)) {
                throw new InputException("Cannot write " + file + ": its directory does not exist. Create it first.");
            } else if (!Files.isWritable(directory) || (Files.exists(file) && !Files.isWritable(file))) {
                throw new InputException("Cannot write " + file + ": permission denied. Give -o another path.");
            }
        } catch (IOException e) {
            throw InputException.of("write " + file, e);
        }
    }

    private static void checkReplaceable(Path file, List<String> inputs, boolean force) throws IOException {
        for (String input : inputs) {
            Path read = Path.of(input.equals(InputFiles.STANDARD_INPUT) ? "/dev/stdin" : input);
            if (Files.exists(read) && Files.isSameFile(read, file)) {
                throw new InputException(file + " is an input, and would be lost. Give -o another name.");
            }
        }
        if (!force && InputFiles.isRecording(file)) {
            throw new InputException(
                    file + " holds a recording, which would be lost. Give -o another name, or add --force.");
        }
    }

    public static void write(Path file, Content<OutputStream> content) {
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                // A device or a pipe, which a rename would replace.
                writeTo(Files.newOutputStream(file), content);
            } else {
                replaceFile(resolveLink(file), content);
            }
        } catch (IOException e) {
            throw InputException.of("write " + file, e);
        }
    }

    public static Content<OutputStream> inUtf8(Content<Writer> content) {
        return bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
            content.write(out);
            out.flush();
        };
    }

    private static void replaceFile(Path file, Content<OutputStream> content) throws IOException {
        try (AtomicFile atomicFile = new AtomicFile(file, false)) {
            atomicFile.getTemporaryPath().toFile().deleteOnExit();
            atomicFile.writeTemporary(content::write);
            atomicFile.commitTo(file);
        }
    }

    private static void writeTo(OutputStream file, Content<OutputStream> content) throws IOException {
        try (OutputStream out = new BufferedOutputStream(file)) {
            content.write(out);
        }
    }

    /** A symbolic link stays, and its target is replaced. */
    private static Path resolveLink(Path file) throws IOException {
        return Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    }
}
