package dev.holdup.agent.launch;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Routes {@code ProcessBuilder}'s call of {@code ProcessImpl.start}, which starts every process, through a hook. */
final class ProcessBuilderTransformer implements ClassFileTransformer {
    private static final String BUILDER = "java/lang/ProcessBuilder";
    private static final String IMPLEMENTATION = "java/lang/ProcessImpl";
    private static final String START_DESCRIPTOR = "([Ljava/lang/String;Ljava/util/Map;Ljava/lang/String;"
            + "[Ljava/lang/ProcessBuilder$Redirect;Z)Ljava/lang/Process;";
    private static final String HOOK_FIELD = "holdup$hook";
    private static final String WRAPPER_METHOD = "holdup$start";
    private static final int HOOKED_PARAMETER_COUNT = 3;

    private boolean hasTransformed;

    /** Loads {@code ProcessBuilder} now, so that no other class passes through the transformer. */
    static void install(Consumer<@Nullable Object[]> hook, Instrumentation instrumentation) {
        ProcessBuilderTransformer transformer = new ProcessBuilderTransformer();
        instrumentation.addTransformer(transformer);
        try {
            Class<?> builder = Class.forName(BUILDER.replace('/', '.'));
            if (transformer.hasTransformed) {
                builder.getField(HOOK_FIELD).set(null, hook);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        } finally {
            instrumentation.removeTransformer(transformer);
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (!BUILDER.equals(name)) {
            return null;
        }
        ClassNode builder = new ClassNode();
        new ClassReader(bytes).accept(builder, 0);
        for (MethodNode method : builder.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof MethodInsnNode call
                        && call.owner.equals(IMPLEMENTATION)
                        && call.desc.equals(START_DESCRIPTOR)) {
                    call.owner = BUILDER;
                    call.name = WRAPPER_METHOD;
                }
            }
        }
        builder.visitField(
                ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC, HOOK_FIELD, Type.getDescriptor(Consumer.class), null, null);
        writeWrapper(builder.visitMethod(
                ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, WRAPPER_METHOD, START_DESCRIPTOR, null, null));
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        builder.accept(writer);
        byte[] transformed = writer.toByteArray();
        hasTransformed = true;
        return transformed;
    }

    /** Packs the first parameters into an array, passes that to the hook, and starts the process with its contents. */
    private static void writeWrapper(MethodVisitor method) {
        Type[] parameters = Type.getArgumentTypes(START_DESCRIPTOR);
        int array = parameters.length;
        method.visitInsn(ICONST_0 + HOOKED_PARAMETER_COUNT);
        method.visitTypeInsn(ANEWARRAY, "java/lang/Object");
        method.visitVarInsn(ASTORE, array);
        for (int i = 0; i < HOOKED_PARAMETER_COUNT; i++) {
            method.visitVarInsn(ALOAD, array);
            method.visitInsn(ICONST_0 + i);
            method.visitVarInsn(ALOAD, i);
            method.visitInsn(AASTORE);
        }
        method.visitFieldInsn(GETSTATIC, BUILDER, HOOK_FIELD, Type.getDescriptor(Consumer.class));
        method.visitVarInsn(ALOAD, array);
        method.visitMethodInsn(
                INVOKEINTERFACE, Type.getInternalName(Consumer.class), "accept", "(Ljava/lang/Object;)V", true);
        for (int i = 0; i < parameters.length; i++) {
            if (i < HOOKED_PARAMETER_COUNT) {
                method.visitVarInsn(ALOAD, array);
                method.visitInsn(ICONST_0 + i);
                method.visitInsn(AALOAD);
                method.visitTypeInsn(CHECKCAST, parameters[i].getInternalName());
            } else {
                method.visitVarInsn(parameters[i].getOpcode(ILOAD), i);
            }
        }
        method.visitMethodInsn(INVOKESTATIC, IMPLEMENTATION, "start", START_DESCRIPTOR, false);
        method.visitInsn(ARETURN);
    }
}
