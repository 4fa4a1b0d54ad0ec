package dev.holdup.analyzer.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.Decompressor.ContentReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecompressorTest {
    private static final String TEXT = "main;work;s_lock 3\n";
    private static final byte[] CONTENT = TEXT.getBytes(UTF_8);
    private static final int MEBIBYTE = 1 << 20;

    private final List<Warning> warnings = new ArrayList<>();

    @Test
    void detectsCompressionFromContent() throws IOException {
        for (byte[] input : List.of(CONTENT, gzip(CONTENT), lz4(CONTENT), zip(CONTENT), zip(gzip(CONTENT)))) {
            assertThat(readTexts(input)).containsExactly(entry("in", TEXT));
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void readsLinkedLz4Blocks() throws IOException {
        String header = "04224d18" + "4040c0";
        String storedBlock = "13000080" + HexFormat.of().formatHex(CONTENT);
        // Copies 14 bytes from the previous block, and appends 5 literals.
        String linkedBlock = "09000000" + "0a1300" + "50636b20330a";

        assertThat(readTexts(HexFormat.of().parseHex(header + storedBlock + linkedBlock + "00000000")))
                .containsExactly(entry("in", TEXT + TEXT));
    }

    @Test
    void readsConcatenatedMembersFromAPipe() throws IOException {
        byte[] incompressible = new byte[2 * InputSource.HEAD_BYTES];
        new Random(1).nextBytes(incompressible);
        for (byte[] member : List.of(gzip(incompressible), lz4(incompressible))) {
            // Like a pipe, this stream has no bytes available at the end of the first member.
            InputStream pipe =
                    new SequenceInputStream(new ByteArrayInputStream(member), new ByteArrayInputStream(member));

            assertThat(read(pipe, content -> countBytes(content) == 2L * incompressible.length))
                    .isTrue();
        }
    }

    @Test
    void readsEachZipEntryAndWarnsOfUnknownOnes() throws IOException {
        assertThat(readTexts(zip(CONTENT, new byte[0], CONTENT)))
                .containsOnly(entry("in!entry0", TEXT), entry("in!entry2", TEXT));
        assertThat(warnings).containsExactly(new InputWarning.InputSkipped("in!entry1"));
    }

    @Test
    void readsTruncatedDataUpToTheErrorAndWarns() throws IOException {
        String text = IntStream.range(0, 20_000).mapToObj(i -> "f" + i + "\n").collect(joining());
        for (byte[] compressed : List.of(gzip(text.getBytes(UTF_8)), lz4(text.getBytes(UTF_8)))) {
            warnings.clear();
            String prefix = readTexts(Arrays.copyOf(compressed, compressed.length * 3 / 4))
                    .get("in");

            assertThat(text).startsWith(prefix);
            assertThat(prefix).hasSizeBetween(text.length() / 3, text.length() - 1);
            assertThat(warnings).containsExactly(new InputWarning.DamagedArchive("in", prefix.length()));
        }
    }

    @Test
    void rejectsDataThatIsCorruptFromTheStart() throws IOException {
        byte[] header = Arrays.copyOf(gzip(CONTENT), 10);

        assertThatThrownBy(() -> readTexts(header)).hasMessageContaining("truncated or corrupt");
    }

    @Test
    void rejectsExcessiveNesting() throws IOException {
        byte[] nested = gzip(gzip(gzip(gzip(gzip(CONTENT)))));

        assertThatThrownBy(() -> readTexts(nested))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("more than 4 layers");
    }

    @Test
    void createsAPrivateTemporaryFileAndDeletesIt() throws IOException {
        Path copy;
        try (InputSource source = new InputSource("in", new ByteArrayInputStream(CONTENT), null)) {
            copy = source.getSeekableFile();
            assertThat(copy).hasBinaryContent(CONTENT);
            assertThat(Files.getPosixFilePermissions(copy)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(copy).doesNotExist();
    }

    @Test
    void stopsCopyingPaddingAtTheExpansionLimit() throws IOException {
        byte[] padded = repeat(gzip(new byte[MEBIBYTE]), 2_000);
        for (byte[] input : List.of(padded, gzip(padded), zip(padded))) {
            assertThatThrownBy(() -> read(new ByteArrayInputStream(input), content -> getFileSize(content) > 0))
                    .isInstanceOf(InputException.class)
                    .hasMessageContainingAll("100 times", "decompress it first");
        }
        InputStream stream = new ByteArrayInputStream(padded);
        assertThatThrownBy(() -> read(stream, content -> getFileSize(content) > 0))
                .isInstanceOf(InputException.class);
        assertThat(stream.available()).as("unread bytes").isGreaterThan(padded.length * 9 / 10);
    }

    @Test
    void copiesLargeContentThatCompressesNormally(@TempDir Path directory) throws IOException {
        byte[] original = new byte[40 * MEBIBYTE];
        Random random = new Random(1);
        for (int i = 0; i < original.length; i += 100) {
            original[i] = (byte) random.nextInt();
        }
        for (byte[] input : List.of(gzip(original), zip(original))) {
            String file = Files.write(directory.resolve("input"), input).toString();

            assertThat(InputFiles.read(file, content -> getFileSize(content) == original.length, warnings::add))
                    .isTrue();
        }
    }

    @Test
    void streamsRepetitiveContentWithoutALimit() throws IOException {
        byte[] lines = TEXT.repeat(50_000).getBytes(UTF_8);
        InputStream compressed = new ByteArrayInputStream(repeat(gzip(lines), 60));

        assertThat(read(compressed, content -> countBytes(content) == 60L * lines.length))
                .isTrue();
    }

    /** Returns the text of each non-empty source by its name. */
    private Map<String, String> readTexts(byte[] input) throws IOException {
        Map<String, String> texts = new HashMap<>();
        read(new ByteArrayInputStream(input), content -> {
            if (content.head().length > 0) {
                texts.put(content.name(), new String(content.openStream().readAllBytes(), UTF_8));
            }
            return texts.containsKey(content.name());
        });
        return texts;
    }

    private boolean read(InputStream stream, ContentReader reader) throws IOException {
        try (InputSource source = new InputSource("in", stream, null)) {
            return new Decompressor(reader, warnings::add).read(source);
        }
    }

    private static long countBytes(InputSource source) throws IOException {
        return source.openStream().transferTo(OutputStream.nullOutputStream());
    }

    private static long getFileSize(InputSource source) throws IOException {
        return Files.size(source.getSeekableFile());
    }

    private static byte[] repeat(byte[] bytes, int count) {
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        for (int i = 0; i < count; i++) {
            result.writeBytes(bytes);
        }
        return result.toByteArray();
    }

    private static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    private static byte[] lz4(byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new LZ4FrameOutputStream(bytes, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    private static byte[] zip(byte[]... entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            for (int i = 0; i < entries.length; i++) {
                out.putNextEntry(new ZipEntry("entry" + i));
                out.write(entries[i]);
            }
        }
        return bytes.toByteArray();
    }
}
