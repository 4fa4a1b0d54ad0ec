package dev.holdup.agent.instrumentation;

import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** A quick look at a class file, without decoding its code. It passes over most classes in a few microseconds. */
final class ClassFileScan {
    private static final int CONSTANT_CLASS = 7;
    private static final int CONSTANT_NAME_AND_TYPE = 12;

    private static final List<String> PROBE_CLASSES =
            List.of(KnownMethodInstrumenter.PROBE_API + "LockProbe", KnownMethodInstrumenter.PROBE_API + "Wait");

    /** HotSpot compiles no method with more bytes of code than this. */
    static final int HUGE_METHOD_BYTES = 8000;

    /** It calls something named as a compare-and-set or a spin hint, and does not report its waits itself. */
    final boolean mayContainWaitLoops;

    /** The methods, by position, that may use a monitor. */
    final BitSet monitorMethods = new BitSet();

    /** The methods, by position, that are too large for the JIT. */
    final BitSet hugeMethods = new BitSet();

    private final ClassReader reader;
    private final char[] buffer;

    ClassFileScan(ClassReader reader) {
        this.reader = reader;
        buffer = new char[reader.getMaxStringLength()];
        mayContainWaitLoops = scanConstants();
        int interfaces = reader.header + 6;
        int methods = skipFields(interfaces + 2 + 2 * reader.readUnsignedShort(interfaces));
        int offset = methods + 2;
        for (int i = 0; i < reader.readUnsignedShort(methods); i++) {
            offset = scanMethod(i, offset);
        }
    }

    private boolean scanConstants() {
        boolean found = false;
        for (int i = 1; i < reader.getItemCount(); i++) {
            int offset = reader.getItem(i);
            if (offset > 0 && reader.readByte(offset - 1) == CONSTANT_NAME_AND_TYPE && hasStepNamePrefix(offset)) {
                String name = reader.readUTF8(offset, buffer);
                found |= name.contains("ompareAnd")
                        || name.equals("onSpinWait")
                        || name.equals("yield")
                        || name.equals("parkNanos");
            }
        }
        for (int i = 1; found && i < reader.getItemCount(); i++) {
            int offset = reader.getItem(i);
            if (offset > 0 && reader.readByte(offset - 1) == CONSTANT_CLASS) {
                found = !PROBE_CLASSES.contains(reader.readUTF8(offset, buffer));
            }
        }
        return found;
    }

    private boolean hasStepNamePrefix(int nameAndType) {
        int first = reader.readByte(reader.getItem(reader.readUnsignedShort(nameAndType)) + 2);
        return first == 'c' || first == 'w' || first == 'o' || first == 'y' || first == 'p';
    }

    private int skipFields(int start) {
        int offset = start + 2;
        for (int i = reader.readUnsignedShort(start); i > 0; i--) {
            int attributes = reader.readUnsignedShort(offset + 6);
            offset += 8;
            for (; attributes > 0; attributes--) {
                offset += 6 + reader.readInt(offset + 2);
            }
        }
        return offset;
    }

    private int scanMethod(int position, int start) {
        boolean isSynchronized = (reader.readUnsignedShort(start) & Opcodes.ACC_SYNCHRONIZED) != 0;
        int offset = start + 8;
        for (int attributes = reader.readUnsignedShort(start + 6); attributes > 0; attributes--) {
            if (reader.readUTF8(offset, buffer).equals("Code")) {
                int length = reader.readInt(offset + 10);
                int code = offset + 14;
                boolean hasHandlers = reader.readUnsignedShort(code + length) > 0;
                hugeMethods.set(position, length > HUGE_METHOD_BYTES);
                monitorMethods.set(
                        position, isSynchronized || (hasHandlers && contains(code, length, Opcodes.MONITORENTER)));
            }
            offset += 6 + reader.readInt(offset + 2);
        }
        return offset;
    }

    /** The byte may be an operand, which only costs a closer look. */
    private boolean contains(int code, int length, int opcode) {
        for (int i = code; i < code + length; i++) {
            if (reader.readByte(i) == opcode) {
                return true;
            }
        }
        return false;
    }
}
