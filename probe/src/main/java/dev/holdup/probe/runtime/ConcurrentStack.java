package dev.holdup.probe.runtime;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Treiber stack with one consumer. Hooks use it because the JDK's concurrent queues contain hooks themselves. */
public final class ConcurrentStack<E> {
    private static final class Node<E> {
        final E element;
        final @Nullable Node<E> next;

        Node(E element, @Nullable Node<E> next) {
            this.element = element;
            this.next = next;
        }
    }

    private final AtomicReference<@Nullable Node<E>> top = new AtomicReference<>();

    public void push(E element) {
        Node<E> previous;
        do {
            previous = top.get();
        } while (!top.compareAndSet(previous, new Node<>(element, previous)));
    }

    /** Removes all elements, newest first. */
    public void drain(Consumer<E> action) {
        for (Node<E> node = top.getAndSet(null); node != null; node = node.next) {
            action.accept(node.element);
        }
    }
}
