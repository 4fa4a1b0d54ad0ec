package dev.holdup.agent.bytecode;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Traces the operands of a method's instructions back to fields and parameters, to name locks as a person would. */
public final class OriginAnalysis {
    private static final Origin UNKNOWN = new Origin(Type.INT_TYPE, null, Origin.NO_PARAMETER, false);

    private final ClassNode owner;
    private final MethodNode method;
    private final AbstractInsnNode[] code;
    private final Frame<BasicValue>[] frames;

    public OriginAnalysis(ClassNode owner, MethodNode method) throws AnalyzerException {
        this.owner = owner;
        this.method = method;
        code = method.instructions.toArray();
        frames = new Analyzer<>(new OriginInterpreter()).analyze(owner.name, method);
    }

    /** Such as {@code Journal} for {@code com/acme/Log$Journal}. An anonymous class keeps its number. */
    public static String getSimpleName(String internalName) {
        String name = internalName.substring(internalName.lastIndexOf('/') + 1);
        int nested = name.lastIndexOf('$') + 1;
        return nested < name.length() && Character.isLetter(name.charAt(nested)) ? name.substring(nested) : name;
    }

    /** The value this far below the top of the stack, before the instruction at this index. */
    public Origin getStackValue(int index, int depth) {
        Frame<BasicValue> frame = frames[index];
        int stackIndex = frame == null ? -1 : frame.getStackSize() - 1 - depth;
        return frame != null && stackIndex >= 0 && frame.getStack(stackIndex) instanceof Origin origin
                ? origin
                : UNKNOWN;
    }

    /** An operand of a call, counting its receiver. */
    public Origin getOperand(int call, int position) {
        MethodInsnNode insn = (MethodInsnNode) code[call];
        int count = Type.getArgumentCount(insn.desc) + (insn.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1);
        return position < count ? getStackValue(call, count - 1 - position) : UNKNOWN;
    }

    boolean expectsConstant(int cas) {
        return getStackValue(cas, 1).isConstant;
    }

    /** The name of the variable that a compare-and-set changes. */
    public @Nullable String getCasTargetName(int cas) {
        MethodInsnNode call = (MethodInsnNode) code[cas];
        boolean isUnsafe = Instructions.isUnsafeCas(call);
        if (!isUnsafe && !call.owner.endsWith("VarHandle") && !call.owner.endsWith("FieldUpdater")) {
            return getOperand(cas, 0).name();
        }
        String handle = getOperand(cas, isUnsafe ? 2 : 0).name();
        String field = handle == null ? null : findFieldOfHandle(handle);
        String holder = getOperand(cas, 1).name();
        return field != null ? field : holder != null && holder.indexOf('.') >= 0 ? holder : handle;
    }

    /** A handle or offset is looked up by the field's name, the last string that is loaded before it is stored. */
    private @Nullable String findFieldOfHandle(String handle) {
        for (MethodNode initializer : owner.methods) {
            String text = null;
            String type = owner.name;
            for (AbstractInsnNode insn :
                    initializer.name.equals("<clinit>") ? initializer.instructions : new InsnList()) {
                if (insn instanceof LdcInsnNode load && load.cst instanceof String string) {
                    text = string;
                } else if (insn instanceof LdcInsnNode load && load.cst instanceof Type loaded && text == null) {
                    type = loaded.getInternalName();
                } else if (insn instanceof FieldInsnNode store && insn.getOpcode() == Opcodes.PUTSTATIC) {
                    if (getFieldName(store).equals(handle) && text != null) {
                        return getSimpleName(type) + '.' + text;
                    }
                    text = null;
                    type = owner.name;
                }
            }
        }
        return findFieldByHandleName(handle);
    }

    /** By custom, the handle of {@code maxSize} is {@code MAX_SIZE} or {@code MAX_SIZE_HANDLE}. */
    private @Nullable String findFieldByHandleName(String handle) {
        String prefix = getSimpleName(owner.name) + '.';
        String normalizedName =
                handle.replace("_HANDLE", "").replace("_UPDATER", "").replace("_", "");
        for (FieldNode field : owner.fields) {
            if (normalizedName.equalsIgnoreCase(prefix + field.name) && !handle.equals(prefix + field.name)) {
                return prefix + field.name;
            }
        }
        return null;
    }

    /** The name of what a loop waits on: what it tries to set, or else the last field that it tests. */
    public @Nullable String getLoopSubjectName(BitSet loop) {
        String tested = null;
        for (int i = loop.nextSetBit(0); i >= 0; i = loop.nextSetBit(i + 1)) {
            if (Instructions.isCas(code[i])) {
                return getCasTargetName(i);
            } else if (code[i] instanceof JumpInsnNode && code[i].getOpcode() != Opcodes.GOTO && tested == null) {
                int opcode = code[i].getOpcode();
                boolean isBinary = opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE;
                tested = isBinary && getStackValue(i, 1).name() != null
                        ? getStackValue(i, 1).name()
                        : getStackValue(i, 0).name();
            }
        }
        return tested;
    }

    private static String getFieldName(FieldInsnNode field) {
        return getSimpleName(field.owner) + '.' + field.name.replace("val$", "");
    }

    /** Carries origins through locals, casts, array elements and getters. */
    private final class OriginInterpreter extends BasicInterpreter {
        OriginInterpreter() {
            super(Opcodes.ASM9);
        }

        @Override
        public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            int position = isInstanceMethod && local > 0 ? 1 : 0;
            int slot = position;
            for (Type parameter : Type.getArgumentTypes(method.desc)) {
                position += slot < local ? 1 : 0;
                slot += parameter.getSize();
            }
            String name = isInstanceMethod && local == 0 ? getSimpleName(owner.name) : null;
            return new Origin(newValue(type).getType(), name, position, false);
        }

        @Override
        public BasicValue newOperation(AbstractInsnNode insn) throws AnalyzerException {
            Type type = super.newOperation(insn).getType();
            if (insn instanceof FieldInsnNode field) {
                // Static fields that are expected are nearly always constants, such as Boolean.FALSE or an enum's.
                return new Origin(type, getFieldName(field), Origin.NO_PARAMETER, true);
            }
            String name = insn instanceof LdcInsnNode load && load.cst instanceof Type literal
                    ? getSimpleName(literal.getInternalName()) + ".class"
                    : null;
            return new Origin(type, name, Origin.NO_PARAMETER, insn.getOpcode() != Opcodes.NEW);
        }

        @Override
        public @Nullable BasicValue unaryOperation(AbstractInsnNode insn, BasicValue value) throws AnalyzerException {
            BasicValue result = super.unaryOperation(insn, value);
            if (insn instanceof FieldInsnNode field && insn.getOpcode() == Opcodes.GETFIELD) {
                boolean isOuter = field.name.startsWith("this$");
                return withName(
                        result,
                        isOuter ? getSimpleName(Type.getType(field.desc).getInternalName()) : getFieldName(field));
            }
            return insn.getOpcode() == Opcodes.CHECKCAST ? value : result;
        }

        @Override
        public @Nullable BasicValue binaryOperation(AbstractInsnNode insn, BasicValue left, BasicValue right)
                throws AnalyzerException {
            BasicValue result = super.binaryOperation(insn, left, right);
            int opcode = insn.getOpcode();
            boolean keepsLeft = (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
                    || opcode == Opcodes.LCMP
                    || opcode == Opcodes.IAND
                    || opcode == Opcodes.LAND;
            return keepsLeft ? withOriginOf(left, result) : result;
        }

        @Override
        public @Nullable BasicValue naryOperation(AbstractInsnNode insn, List<? extends BasicValue> values)
                throws AnalyzerException {
            BasicValue result = super.naryOperation(insn, values);
            if (result == null || !(insn instanceof MethodInsnNode call)) {
                return result;
            }
            boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
            if (call.name.equals("valueOf") && values.size() == 1 && values.get(0) instanceof Origin boxed) {
                return new Origin(result.getType(), null, Origin.NO_PARAMETER, boxed.isConstant);
            } else if (call.owner.startsWith("java/") || call.name.equals("get")) {
                // A side of a read-write lock, an element of a collection, or the value of an atomic.
                return isStatic ? result : withOriginOf(values.get(0), result);
            } else if (call.name.startsWith("access$") || !result.isReference()) {
                return result;
            }
            boolean isGetter = call.desc.startsWith("()");
            String property = call.name.length() > 3 && call.name.startsWith("get")
                    ? Character.toLowerCase(call.name.charAt(3)) + call.name.substring(4)
                    : call.name;
            return withName(result, getSimpleName(call.owner) + '.' + (isGetter ? property : call.name + "()"));
        }

        @Override
        public BasicValue merge(BasicValue first, BasicValue second) {
            if (first.getClass() == second.getClass() && first.equals(second)) {
                return first;
            }
            boolean isSameType = Objects.equals(first.getType(), second.getType()) && first.getType() != null;
            return isSameType ? newValue(first.getType()) : BasicValue.UNINITIALIZED_VALUE;
        }

        private BasicValue withName(BasicValue value, String name) {
            return new Origin(value.getType(), name, Origin.NO_PARAMETER, false);
        }

        private BasicValue withOriginOf(BasicValue whole, BasicValue part) {
            return whole instanceof Origin origin
                    ? new Origin(part.getType(), origin.name(), origin.parameter(), false)
                    : part;
        }
    }
}
