package dev.holdup.analyzer.report.data;

import java.io.IOException;
import java.io.Writer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.jr.ob.JSON;

/** Writes records, maps, iterables and scalars as JSON. The destination is left open. */
public final class Json {
    private Json() {}

    /** Writes indented JSON and a final newline. The output is ASCII, so that it cannot control a terminal. */
    public static void write(Writer out, Object value) throws IOException {
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        Separators separators = Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        JSON json = configure(JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII))
                .enable(JSON.Feature.PRETTY_PRINT_OUTPUT)
                .prettyPrinter(new DefaultPrettyPrinter(separators)
                        .withObjectIndenter(indenter)
                        .withArrayIndenter(indenter))
                .build();
        write(json, out, value);
        out.write('\n');
    }

    /** Writes compact JSON without any {@code <}, so that no string can end the HTML script element around it. */
    public static void writeForScript(Writer out, Object value) throws IOException {
        write(
                configure(JsonFactory.builder().characterEscapes(new ScriptEscapes()))
                        .build(),
                out,
                value);
    }

    private static JSON.Builder configure(JsonFactoryBuilder factory) {
        factory.disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER);
        return JSON.builder(factory.build())
                .enable(
                        JSON.Feature.WRITE_NULL_PROPERTIES,
                        JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER,
                        JSON.Feature.FORCE_REFLECTION_ACCESS);
    }

    private static void write(JSON json, Writer out, Object value) throws IOException {
        try {
            json.write(value, out);
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private static final class ScriptEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] escapes = standardAsciiEscapesForJSON();
            escapes['<'] = ESCAPE_STANDARD;
            return escapes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return null;
        }
    }
}
