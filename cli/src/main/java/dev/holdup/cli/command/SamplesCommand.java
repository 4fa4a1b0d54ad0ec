package dev.holdup.cli.command;

import dev.holdup.analyzer.report.data.Json;
import dev.holdup.analyzer.report.data.JsonObject;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Tone;
import dev.holdup.samples.Catalog;
import dev.holdup.samples.Sample;
import dev.holdup.samples.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code holdup samples}. */
@Command(
        name = "samples",
        description = "List the built-in contention problems, each with its patched and unpatched locks.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  holdup samples",
            "  holdup record --sample snapshot --variant spinlock --set exclusive-rate=0.01",
            "  holdup bench --sample sinval --variants spinlock,optimistic -o runs"
        })
public final class SamplesCommand implements Runnable {
    @Mixin
    private final OutputOptions output = new OutputOptions(Format.TEXT, Format.JSON);

    @Override
    public void run() {
        output.check(List.of());
        if (output.format() == Format.JSON) {
            output.writeText(out -> Json.write(
                    out,
                    Catalog.listSamples().stream().map(SamplesCommand::toJson).toList()));
        } else {
            output.writeDocument(SamplesCommand::writeText);
        }
    }

    private static void writeText(Document document) throws IOException {
        for (Sample sample : Catalog.listSamples()) {
            List<String> lines = new ArrayList<>();
            lines.add(sample.name() + ": " + sample.description());
            lines.add("  variants: " + String.join(", ", sample.variants()));
            for (Setting setting : sample.settings()) {
                lines.add("  --set " + setting.name() + "=" + setting.defaultValue() + ": " + setting.description()
                        + " (" + setting.acceptedValues() + ")");
            }
            document.writeParagraph(Tone.PLAIN, lines);
        }
        document.writeParagraph(
                Tone.PLAIN,
                List.of(
                        "The first variant is the unpatched one, and settings are shown with their defaults.",
                        "Record one with: holdup record --sample NAME --variant VARIANT"));
    }

    private static JsonObject toJson(Sample sample) {
        return new JsonObject()
                .add("name", sample.name())
                .add("description", sample.description())
                .add("variants", sample.variants())
                .add(
                        "settings",
                        sample.settings().stream().map(SamplesCommand::toJson).toList());
    }

    private static JsonObject toJson(Setting setting) {
        return new JsonObject()
                .add("name", setting.name())
                .add("description", setting.description())
                .add("default", setting.defaultValue())
                .add("values", setting.acceptedValues());
    }
}
