package dev.holdup.samples.locks;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** One atomic 64-bit cell of a {@link PaddedMemory}, initially 0. Accessor names give the memory ordering. */
public final class Word {
    private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(long[].class);

    private final long[] cells;
    private final int index;

    Word(long[] cells, int index) {
        this.cells = cells;
        this.index = index;
    }

    public long getPlain() {
        return cells[index];
    }

    public void setPlain(long value) {
        cells[index] = value;
    }

    public long getOpaque() {
        return (long) CELL.getOpaque(cells, index);
    }

    public void setOpaque(long value) {
        CELL.setOpaque(cells, index, value);
    }

    public long getAcquire() {
        return (long) CELL.getAcquire(cells, index);
    }

    public void setRelease(long value) {
        CELL.setRelease(cells, index, value);
    }

    long getVolatile() {
        return (long) CELL.getVolatile(cells, index);
    }

    void setVolatile(long value) {
        CELL.setVolatile(cells, index, value);
    }

    boolean compareAndSet(long expected, long value) {
        return CELL.compareAndSet(cells, index, expected, value);
    }

    long getAndSet(long value) {
        return (long) CELL.getAndSet(cells, index, value);
    }

    long getAndAdd(long amount) {
        return (long) CELL.getAndAdd(cells, index, amount);
    }

    long getAndBitwiseOr(long bits) {
        return (long) CELL.getAndBitwiseOr(cells, index, bits);
    }
}
