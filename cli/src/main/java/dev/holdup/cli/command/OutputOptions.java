package dev.holdup.cli.command;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Screen;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code -o}, {@code --format} and {@code --force}. A command calls {@link #check} before its work, then writes. */
public final class OutputOptions {
    private final List<Format> formats;
    private @Nullable OptionSpec format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to this file instead of standard output. The extension implies the format.")
    private @Nullable Path file;

    @Option(names = "--force", description = "Let -o replace a recording.")
    private boolean force;

    /** The first format is the default. */
    public OutputOptions(Format... formats) {
        this.formats = List.of(formats);
    }

    /** An annotation could not list each command's own formats. */
    @Spec
    void addFormatOption(CommandSpec spec) {
        format = OptionSpec.builder("--format")
                .paramLabel("FORMAT")
                .type(String.class)
                .completionCandidates(listFormatNames())
                .description("One of " + String.join(", ", listFormatNames()) + ". Default: " + formats.get(0) + ".")
                .build();
        spec.addOption(format);
    }

    private List<String> listFormatNames() {
        return formats.stream().map(Format::toString).toList();
    }

    /** Null for standard output. */
    public @Nullable Path file() {
        return file == null || file.toString().equals("-") ? null : file;
    }

    public Format format() {
        String named = format == null ? null : format.getValue();
        String choices = "Use one of " + String.join(", ", listFormatNames()) + ".";
        if (named != null) {
            int index = listFormatNames().indexOf(named.toLowerCase(Locale.ROOT));
            if (index < 0) {
                throw new InputException("This command has no format '" + named + "'. " + choices);
            }
            return formats.get(index);
        }
        String name = String.valueOf(file());
        for (Format candidate : formats) {
            if (candidate.isImpliedBy(name)) {
                return candidate;
            }
        }
        for (Format other : Format.values()) {
            if (other.isImpliedBy(name)) {
                throw new InputException(
                        name + " implies the format " + other + ", which this command does not support. " + choices);
            }
        }
        return formats.get(0);
    }

    /** Fails early if the output cannot be written, or would replace one of the {@code inputs} or a recording. */
    public void check(List<String> inputs) {
        format();
        Path target = file();
        if (target != null) {
            OutputFile.check(target, inputs, force);
        }
    }

    public void writeBytes(OutputFile.Content<OutputStream> content) {
        Path target = file();
        if (target != null) {
            OutputFile.write(target, content);
            return;
        }
        try (OutputStream out = new BufferedOutputStream(Terminal.out())) {
            content.write(out);
        } catch (IOException e) {
            throw InputException.of("write to standard output", e);
        }
    }

    public void writeText(OutputFile.Content<Writer> content) {
        writeBytes(OutputFile.inUtf8(content));
    }

    /** Writes Markdown if that is the format, or else text laid out for its destination. */
    public void writeDocument(OutputFile.Content<Document> content) {
        Screen screen = file() == null ? Terminal.outScreen() : Screen.NONE;
        writeText(out ->
                content.write(format() == Format.MARKDOWN ? Document.markdown(out) : Document.text(out, screen)));
    }
}
