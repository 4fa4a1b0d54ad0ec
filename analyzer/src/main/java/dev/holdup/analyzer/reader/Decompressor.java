package dev.holdup.analyzer.reader;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** Detects gzip, LZ4 and zip by their magic numbers, and passes their content to a {@link ContentReader}. */
public final class Decompressor {
    /** Real files nest at most twice, but an archive can be made to contain itself. */
    private static final int MAX_NESTING_DEPTH = 4;

    private static final int GZIP_BUFFER_BYTES = 64 << 10;
    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};
    private static final byte[] LZ4_MAGIC = {0x04, 0x22, 0x4d, 0x18};
    private static final byte[] ZIP_MAGIC = {'P', 'K', 3, 4};

    /** Reads an uncompressed source. */
    public interface ContentReader {
        /** Returns whether {@code source} has a known format. */
        boolean read(InputSource source) throws IOException;
    }

    private final ContentReader contentReader;
    private final Consumer<Warning> warnings;

    Decompressor(ContentReader contentReader, Consumer<Warning> warnings) {
        this.contentReader = contentReader;
        this.warnings = warnings;
    }

    /** Returns whether {@code source}, or any entry in it, has a known format. */
    boolean read(InputSource source) throws IOException {
        return read(source, 0);
    }

    private boolean read(InputSource source, int depth) throws IOException {
        if (depth > MAX_NESTING_DEPTH) {
            throw new InputException(source.name() + " has more than " + MAX_NESTING_DEPTH
                    + " layers of compression. Decompress it first.");
        }
        if (source.startsWith(GZIP_MAGIC)) {
            return readNested(
                    source, source.name(), new GZIPInputStream(source.openStream(), GZIP_BUFFER_BYTES), depth);
        }
        if (source.startsWith(LZ4_MAGIC)) {
            return readNested(source, source.name(), new LZ4FrameInputStream(source.openStream()), depth);
        }
        return source.startsWith(ZIP_MAGIC) ? readZipEntries(source, depth) : contentReader.read(source);
    }

    private boolean readZipEntries(InputSource source, int depth) throws IOException {
        boolean anyRecognized = false;
        try (ZipFile zip = new ZipFile(source.getSeekableFile().toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.isDirectory()) {
                    continue;
                }
                String name = zip.size() == 1 ? source.name() : source.name() + "!" + entry.getName();
                if (readNested(source, name, zip.getInputStream(entry), depth)) {
                    anyRecognized = true;
                } else {
                    warnings.accept(new InputWarning.InputSkipped(name));
                }
            }
        }
        return anyRecognized;
    }

    private boolean readNested(InputSource parent, String name, InputStream decompressed, int depth)
            throws IOException {
        try (decompressed;
                InputSource nested = parent.openNested(name, new TruncatingStream(name, decompressed))) {
            return read(nested, depth + 1);
        }
    }

    /** Turns a decompression error into a warning and the end of the stream, so that the bytes before it are read. */
    private final class TruncatingStream extends ProxyInputStream {
        private final String name;
        private long byteCount;

        TruncatingStream(String name, InputStream decompressed) {
            super(decompressed);
            this.name = name;
        }

        @Override
        protected void afterRead(int length) {
            byteCount += length == IOUtils.EOF ? 0 : length;
        }

        @Override
        protected void handleIOException(IOException e) throws IOException {
            if (byteCount == 0) {
                throw new IOException("its compressed data is truncated or corrupt", e);
            }
            warnings.accept(new InputWarning.DamagedArchive(name, byteCount));
            in = InputStream.nullInputStream();
        }
    }
}
