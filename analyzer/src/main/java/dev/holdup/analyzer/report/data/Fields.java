package dev.holdup.analyzer.report.data;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable list of the named values of a row of type {@code R}: a JSON object's members, and CSV's columns. */
record Fields<R>(List<Field<R>> list) {
    record Field<R>(String name, Function<R, @Nullable Object> value) {}

    static <R> Fields<R> empty() {
        return new Fields<>(List.of());
    }

    Fields<R> with(String name, Function<R, @Nullable Object> value) {
        return with(new Fields<>(List.of(new Field<>(name, value))));
    }

    /** Adds an estimate, rounded to an integer. */
    Fields<R> withRounded(String name, ToDoubleFunction<R> value) {
        return with(name, row -> Math.rint(value.applyAsDouble(row)));
    }

    Fields<R> with(Fields<R> more) {
        return new Fields<>(Stream.concat(list.stream(), more.list.stream()).toList());
    }

    List<String> names() {
        return list.stream().map(Field::name).toList();
    }

    JsonObject toObject(R row) {
        JsonObject object = new JsonObject();
        list.forEach(field -> object.add(field.name, field.value.apply(row)));
        return object;
    }

    /** Converts {@code rows} lazily, so that a long list is never in memory as objects. */
    Iterable<JsonObject> toObjects(List<R> rows) {
        return () -> rows.stream().map(this::toObject).iterator();
    }
}
