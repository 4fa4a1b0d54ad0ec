package dev.holdup.agent.bytecode;

import java.util.BitSet;

/**
 * A loop in which a thread waits: once it has spun or failed, it is waiting until control leaves these instructions.
 *
 * @param instructions indexes in the method's {@link ControlFlowGraph}
 */
public record WaitLoop(BitSet instructions, Kind kind) {
    /** How the loop waits. */
    public enum Kind {
        /** It only retries a compare-and-set. */
        RETRY,
        /** It has a spin hint. */
        SPIN,
        /** It has a spin hint, and its method makes no atomic update. */
        WATCH,
        /** It parks for a time, after its method has claimed a slot or while it offers an object. */
        POLL
    }

    public boolean spins() {
        return kind != Kind.RETRY;
    }
}
