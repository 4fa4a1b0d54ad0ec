package dev.holdup.analyzer.report.document;

import java.util.HexFormat;

/** Prevents text from an input from controlling the terminal that displays it. */
public final class PlainText {
    private PlainText() {}

    /** Replaces control characters, line separators and direction overrides with Java escapes. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (isControl(character)) {
                escaped.append("\\u").append(HexFormat.of().toHexDigits(character));
            } else {
                escaped.append(character);
            }
        }
        return escaped.toString();
    }

    private static boolean isControl(int character) {
        int type = Character.getType(character);
        return type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR;
    }

    /** Returns the width in terminal columns: two for East Asian characters and emoji, none for combining marks. */
    static int getWidth(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int codePoint = text.codePointAt(i);
            boolean wide = (codePoint >= 0x2e80 && codePoint <= 0xd7a3)
                    || (codePoint >= 0xff01 && codePoint <= 0xff60)
                    || codePoint > 0x1f000;
            width += Character.getType(codePoint) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
        }
        return width;
    }
}
