package dev.holdup.agent.naming;

import dev.holdup.agent.bytecode.ControlFlowGraph;
import dev.holdup.agent.bytecode.Origin;
import dev.holdup.agent.bytecode.OriginAnalysis;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** The call that one stack frame was making, found in its class file. */
record CallSite(String method, ControlFlowGraph flow, OriginAnalysis origins, int index, boolean returnsValue) {
    /** Null if the class file is not available, or has no such call. */
    static @Nullable CallSite of(CallerFrame frame, CallerFrame callee) throws AnalyzerException {
        ClassNode owner = frame.readClass();
        if (owner == null) {
            return null;
        }
        for (MethodNode method : owner.methods) {
            if (method.name.equals(frame.method())) {
                // By line, since rewriting has moved the instructions of the running method.
                ControlFlowGraph flow = new ControlFlowGraph(method);
                for (int i = 0; i < flow.size(); i++) {
                    if (flow.getLine(i) == frame.line()
                            && flow.getInstruction(i) instanceof MethodInsnNode call
                            && call.name.equals(callee.method())) {
                        String name = Site.getMethodName(owner, method);
                        return new CallSite(
                                name, flow, new OriginAnalysis(owner, method), i, !method.desc.endsWith("V"));
                    }
                }
            }
        }
        return null;
    }

    Site toSite(String role, @Nullable String name) {
        return new Site(role, method, flow.getLine(index), flow.getLine(index), name);
    }

    /** Such as the lock in {@code lock.lock()}; a static call has none. */
    @Nullable
    Origin getOperand(int position) {
        boolean isStatic = flow.getInstruction(index).getOpcode() == Opcodes.INVOKESTATIC;
        return position < 0 ? (isStatic ? null : origins.getOperand(index, 0)) : origins.getOperand(index, position);
    }
}
