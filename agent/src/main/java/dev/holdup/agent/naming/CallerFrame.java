package dev.holdup.agent.naming;

import java.lang.StackWalker.StackFrame;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/**
 * A stack frame, and the class loader that has its class file.
 *
 * @param line 0 in a class without line numbers
 */
record CallerFrame(
        String className, String method, int line, @Nullable ClassLoader loader) {
    static CallerFrame of(StackFrame frame) {
        ClassLoader loader = frame.getDeclaringClass().getClassLoader();
        return new CallerFrame(frame.getClassName(), frame.getMethodName(), Math.max(0, frame.getLineNumber()), loader);
    }

    /** Another thread's frame does not tell its class loader. The thread's own is the best guess. */
    static CallerFrame of(StackTraceElement frame, Thread thread) {
        String module = frame.getModuleName();
        boolean isJdk = module != null && (module.startsWith("java.") || module.startsWith("jdk."));
        ClassLoader loader = isJdk ? null : thread.getContextClassLoader();
        return new CallerFrame(frame.getClassName(), frame.getMethodName(), Math.max(0, frame.getLineNumber()), loader);
    }

    /** Returns null if the class file is not available. */
    @Nullable
    ClassNode readClass() {
        byte[] bytes = ClassFiles.read(className, loader);
        if (bytes == null) {
            return null;
        }
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
        return node;
    }

    boolean isJdk() {
        return ClassFiles.isJdk(loader);
    }
}
