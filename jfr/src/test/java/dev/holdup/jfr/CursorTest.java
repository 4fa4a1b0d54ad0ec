package dev.holdup.jfr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest {
    private static final String TEXT = "worker-😀-\0-é漢\uFFFD";

    @Test
    void decodesModifiedUtf8() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new DataOutputStream(out).writeUTF(TEXT);

        assertThat(decodeUtf8(Arrays.copyOfRange(out.toByteArray(), Short.BYTES, out.size())))
                .isEqualTo(TEXT);
    }

    @Test
    void decodesStandardUtf8() {
        assertThat(decodeUtf8(TEXT.getBytes(UTF_8))).isEqualTo(TEXT);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 16})
    void decodesVarintsOfEveryLengthWithAndWithoutTrailingBytes(int trailingByteCount) {
        for (int length = 1; length <= Cursor.MAX_VARINT_BYTES; length++) {
            byte[] bytes = new byte[length + trailingByteCount];
            Arrays.fill(bytes, (byte) 0xff);
            boolean isLongest = length == Cursor.MAX_VARINT_BYTES;
            bytes[length - 1] = (byte) (isLongest ? 0xff : 0x7f);
            Cursor in = new Cursor(bytes, 0, length);

            assertThat(in.readVarint()).isEqualTo(isLongest ? -1 : (1L << (7 * length)) - 1);
            assertThat(in.position).isEqualTo(length);
            long[] values = new long[1];
            new Cursor(bytes, 0, length).readVarints(values, 0, 1);
            assertThat(values[0]).isEqualTo(new Cursor(bytes, 0, length).readVarint());
            assertThatThrownBy(new Cursor(bytes, 0, length - 1)::readVarint)
                    .isInstanceOf(MalformedChunkException.class);
        }
    }

    private static String decodeUtf8(byte[] encoded) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(Cursor.UTF8_STRING);
        out.write(encoded.length);
        out.writeBytes(encoded);
        return new Cursor(out.toByteArray(), 0, out.size()).readString();
    }
}
