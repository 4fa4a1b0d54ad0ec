package dev.holdup.recorder.process;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * Converts between a process's byte strings and Java strings without loss. In a byte string that is not valid in the
 * locale's charset, each byte from 0x80 up becomes an unpaired surrogate, which no valid text contains.
 */
final class NativeStrings {
    private static final Charset CHARSET = Charset.forName(System.getProperty("sun.jnu.encoding"));
    private static final int ESCAPE_BASE = 0xDC00;

    private NativeStrings() {}

    static String decode(byte[] bytes) {
        String text = new String(bytes, CHARSET);
        if (Arrays.equals(text.getBytes(CHARSET), bytes)) {
            return text;
        }
        StringBuilder escaped = new StringBuilder();
        for (byte value : bytes) {
            escaped.append((char) (value >= 0 ? value : ESCAPE_BASE + (value & 0xff)));
        }
        return escaped.toString();
    }

    /** Throws where the charset lacks a character: its replacement, {@code ?}, would be a glob in a shell command. */
    static byte[] encode(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.codePoints().forEach(codePoint -> {
            if (codePoint > 0 && codePoint < 0x80) {
                bytes.write(codePoint);
            } else if (codePoint >= ESCAPE_BASE + 0x80 && codePoint <= ESCAPE_BASE + 0xff) {
                bytes.write(codePoint - ESCAPE_BASE);
            } else if (codePoint != 0 && CHARSET.newEncoder().canEncode(Character.toString(codePoint))) {
                bytes.writeBytes(Character.toString(codePoint).getBytes(CHARSET));
            } else {
                throw new IllegalArgumentException(
                        "U+%04X cannot be passed to a command in the charset %s".formatted(codePoint, CHARSET));
            }
        });
        return bytes.toByteArray();
    }
}
