package dev.holdup.agent.bytecode;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Where a value comes from, as far as one method shows. */
public final class Origin extends BasicValue {
    static final int NO_PARAMETER = -1;

    private final @Nullable String name;
    private final int parameter;
    final boolean isConstant;

    Origin(Type type, @Nullable String name, int parameter, boolean isConstant) {
        super(type);
        this.name = name;
        this.parameter = parameter;
        this.isConstant = isConstant;
    }

    /** Such as {@code Journal.lock} for a field, or {@code Journal} for {@code this}. */
    public @Nullable String name() {
        return name;
    }

    /** The caller's operand that this is, counting the receiver, or a negative number. */
    public int parameter() {
        return parameter;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Origin origin
                && super.equals(origin)
                && Objects.equals(name, origin.name)
                && parameter == origin.parameter
                && isConstant == origin.isConstant;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, parameter);
    }
}
