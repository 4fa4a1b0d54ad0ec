package dev.holdup.agent.naming;

import dev.holdup.agent.bytecode.ControlFlowGraph;
import dev.holdup.probe.event.SiteEvent;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What the code at some lines does with a lock. The fields are those of {@link SiteEvent}.
 *
 * @param method such as {@code com.acme.Journal.append}
 */
public record Site(
        String role,
        String method,
        int firstLine,
        int lastLine,
        @Nullable String name) {
    /** The site that spans these instructions of a method. */
    public static Site of(
            BitSet instructions, ControlFlowGraph flow, String role, String method, @Nullable String name) {
        int first = Integer.MAX_VALUE;
        int last = 0;
        for (int i = instructions.nextSetBit(0); i >= 0; i = instructions.nextSetBit(i + 1)) {
            if (flow.getInstruction(i).getOpcode() >= 0) {
                first = Math.min(first, flow.getLine(i));
                last = Math.max(last, flow.getLine(i));
            }
        }
        return new Site(role, method, Math.min(first, last), last, name);
    }

    public static String getMethodName(ClassNode owner, MethodNode method) {
        return owner.name.replace('/', '.') + '.' + method.name;
    }

    /** Stands in for a record's own equality, which is linked on first use, and so is unsafe while a class loads. */
    String getKey() {
        return role + ' ' + method + ' ' + firstLine + ' ' + lastLine;
    }
}
