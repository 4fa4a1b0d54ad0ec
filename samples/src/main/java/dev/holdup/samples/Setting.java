package dev.holdup.samples;

import java.util.function.Predicate;

/**
 * A parameter of a sample, set with {@code --set KEY=VALUE}.
 *
 * @param acceptedValues describes the values that {@code validator} accepts
 */
public record Setting(
        String name, String description, String defaultValue, String acceptedValues, Predicate<String> validator) {
    static Setting ofFlag(String name, boolean defaultValue, String description) {
        return new Setting(
                name,
                description,
                defaultValue ? "on" : "off",
                "on or off",
                value -> value.matches("on|off|true|false"));
    }

    static Setting ofCount(String name, int defaultValue, int max, String description) {
        return new Setting(
                name,
                description,
                Integer.toString(defaultValue),
                "1 to " + max,
                value -> value.matches("[1-9][0-9]{0,8}") && Integer.parseInt(value) <= max);
    }

    static Setting ofRate(String name, String defaultValue, String description) {
        return new Setting(
                name,
                description,
                defaultValue,
                "0 to 1",
                value -> value.matches("[0-9]*\\.?[0-9]+([eE]-[0-9]+)?") && Double.parseDouble(value) <= 1);
    }
}
