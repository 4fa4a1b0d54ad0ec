package dev.holdup.analyzer.report.data;

import static dev.holdup.analyzer.report.Formats.formatEnum;

import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON object under construction. Its members keep their order. */
public final class JsonObject extends AbstractMap<String, @Nullable Object> {
    private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

    /** NaN and infinity become null, a whole double becomes an integer, and an enum constant its lowercase name. */
    public JsonObject add(String name, @Nullable Object value) {
        members.put(
                name,
                switch (value) {
                    case Double number when !Double.isFinite(number) -> null;
                    case Double number when number == (double) number.longValue() -> number.longValue();
                    case Enum<?> constant -> formatEnum(constant);
                    case null, default -> value;
                });
        return this;
    }

    JsonObject addAll(JsonObject other) {
        members.putAll(other.members);
        return this;
    }

    @Override
    public @Nullable Object get(Object name) {
        return members.get(name);
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return members.entrySet();
    }
}
