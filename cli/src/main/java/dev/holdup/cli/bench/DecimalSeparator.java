package dev.holdup.cli.bench;

import java.util.Optional;

/** The character before the fraction in the numbers that a program prints. The other one groups digits. */
public enum DecimalSeparator {
    POINT('.', ','),
    COMMA(',', '.');

    private final String grouping;
    private final String decimal;

    DecimalSeparator(char decimal, char grouping) {
        this.decimal = String.valueOf(decimal);
        this.grouping = String.valueOf(grouping);
    }

    /** Returns the value of {@code text}, or empty if it is not a non-negative number in this notation. */
    Optional<Double> parse(String text) {
        String number = "[1-9]\\d{0,2}([%1$s]\\d{3})+([%2$s]\\d*)?|(\\d+([%2$s]\\d*)?|[%2$s]\\d+)([eE][-+]?\\d{1,2})?"
                .formatted(grouping, decimal);
        return Optional.of(text)
                .filter(_ -> text.matches(number))
                .map(_ -> Double.valueOf(text.replace(grouping, "").replace(decimal, ".")));
    }
}
