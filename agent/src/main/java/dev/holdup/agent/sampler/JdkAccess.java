package dev.holdup.agent.sampler;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Resolves private members of {@code java.base}, whose packages the agent has opened to its own class loader. */
final class JdkAccess {
    private JdkAccess() {}

    static VarHandle findField(Class<?> owner, String name) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .unreflectVarHandle(owner.getDeclaredField(name));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Field " + owner.getName() + '.' + name + " is not accessible", e);
        }
    }

    static Method findMethod(Class<?> owner, String name, Class<?>... parameterTypes) {
        try {
            Method method = owner.getDeclaredMethod(name, parameterTypes);
            method.setAccessible(true);
            return method;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Method " + owner.getName() + '.' + name + " is not accessible", e);
        }
    }

    /** Returns null if this JDK has no such class. */
    static @Nullable Class<?> findClass(String name) {
        return Class.forName(Object.class.getModule(), name);
    }

    static Class<?> requireClass(String name) {
        return Objects.requireNonNull(findClass(name), name);
    }

    static Object invoke(Method method, @Nullable Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Calling " + method + " failed", e);
        }
    }
}
