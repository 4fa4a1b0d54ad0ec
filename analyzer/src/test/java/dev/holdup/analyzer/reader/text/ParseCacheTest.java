package dev.holdup.analyzer.reader.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class ParseCacheTest {
    private final ParseCache<String> cache = new ParseCache<>();

    @Test
    void findsAKeyAtAnyOffsetOfAnotherArray() {
        cache.put(toPaddedBytes("a;main;b"), 2, 6, "value");

        assertThat(cache.get(toPaddedBytes("main;"), 0, 4)).isEqualTo("value");
        assertThat(cache.get(toPaddedBytes("main;"), 0, 5)).isNull();
    }

    @Test
    void distinguishesKeysWithEqualHashes() {
        // XOR with the generator polynomial leaves a CRC unchanged.
        byte[] key = new byte[200];
        byte[] collidingKey = Arrays.copyOf(HexFormat.of().parseHex("f176ec0501"), key.length);
        assertThat(computeCrc(collidingKey)).isEqualTo(computeCrc(key));

        cache.put(key, 0, key.length, "first");
        assertThat(cache.get(collidingKey, 0, key.length)).isNull();
        assertThat(cache.put(collidingKey, 0, key.length, "second")).isEqualTo("second");
        assertThat(cache.get(key, 0, key.length)).isEqualTo("first");
    }

    @Test
    void storesNearlyAllSimilarKeys() {
        List<String> keys = IntStream.range(0, 100_000)
                .mapToObj(i -> "com/acme/Class" + i / 300 + ".method" + i % 300)
                .toList();
        keys.forEach(key -> cache.put(toPaddedBytes(key), 0, key.length(), key));

        assertThat(keys)
                .filteredOn(key -> !key.equals(cache.get(toPaddedBytes(key), 0, key.length())))
                .hasSizeLessThan(20);
    }

    private static byte[] toPaddedBytes(String text) {
        return Arrays.copyOf(text.getBytes(UTF_8), text.length() + Bytes.PADDING);
    }

    private static long computeCrc(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return checksum.getValue();
    }
}
