package dev.holdup.agent.instrumentation;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Defines the bridge in {@code java.lang}. Adding to the boot class path would make the JVM print a warning. */
final class BridgeInstaller {
    /** The name that the build gives the bridge. It cannot be asked for its own before it is defined. */
    private static final String NAME = "java.lang.HoldupBridge";

    private static final String ANNOTATIONS = "Ljdk/internal/vm/annotation/";

    private BridgeInstaller() {}

    static void install() throws ReflectiveOperationException, IOException {
        if (Class.forName(Object.class.getModule(), NAME) != null) {
            // An earlier recording of this JVM defined it.
            return;
        }
        try (InputStream in = BridgeInstaller.class.getResourceAsStream('/' + NAME.replace('.', '/') + ".class")) {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup());
            lookup.ensureInitialized(lookup.defineClass(addInliningHints(Objects.requireNonNull(in))));
        }
    }

    /**
     * Has the JIT inline each hook's test and nothing behind it, which would enlarge the program's compiled methods
     * until they are themselves too large to inline. Source code cannot name these annotations, and the JVM honors them
     * only in the JDK's own classes, so each call of the handler goes through a generated method that carries one.
     */
    private static byte[] addInliningHints(InputStream classFile) throws IOException {
        ClassNode bridge = new ClassNode();
        new ClassReader(classFile).accept(bridge, 0);
        Map<String, MethodNode> trampolines = new HashMap<>();
        for (MethodNode method : bridge.methods) {
            if ((method.access & Opcodes.ACC_STATIC) == 0 || method.name.equals("<clinit>")) {
                continue;
            }
            method.visitAnnotation(ANNOTATIONS + "ForceInline;", true);
            for (AbstractInsnNode insn : method.instructions.toArray()) {
                if (insn instanceof MethodInsnNode call && call.getOpcode() == Opcodes.INVOKEVIRTUAL) {
                    MethodNode trampoline = createTrampoline(call);
                    trampolines.put(trampoline.name, trampoline);
                    method.instructions.set(
                            call, new MethodInsnNode(Opcodes.INVOKESTATIC, bridge.name, call.name, trampoline.desc));
                }
            }
        }
        bridge.methods.addAll(trampolines.values());
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        bridge.accept(writer);
        return writer.toByteArray();
    }

    /** Creates a static method that makes {@code call} on its first argument. */
    private static MethodNode createTrampoline(MethodInsnNode call) {
        String descriptor = "(L" + call.owner + ';' + call.desc.substring(1);
        MethodNode method = new MethodNode(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC, call.name, descriptor, null, null);
        method.visitAnnotation(ANNOTATIONS + "DontInline;", true);
        int local = 0;
        for (Type argument : Type.getArgumentTypes(descriptor)) {
            method.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), local);
            local += argument.getSize();
        }
        method.visitMethodInsn(Opcodes.INVOKEVIRTUAL, call.owner, call.name, call.desc, false);
        method.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
        return method;
    }
}
