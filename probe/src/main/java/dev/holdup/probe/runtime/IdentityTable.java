package dev.holdup.probe.runtime;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free hash table whose entries know their own keys, which are compared by identity.
 *
 * <p>Hooks run inside {@code ConcurrentHashMap} and on the carriers of virtual threads, so they can use neither that
 * class nor a lock. Each bucket is an immutable list that is replaced by compare-and-set. The table does not resize.
 */
public final class IdentityTable<E extends IdentityTable.Entry> {
    /** A value that contains its key. */
    public interface Entry {
        boolean hasKey(Object key);
    }

    private static final class Node<E> {
        final E entry;
        final @Nullable Node<E> next;

        Node(E entry, @Nullable Node<E> next) {
            this.entry = entry;
            this.next = next;
        }
    }

    private final AtomicReferenceArray<@Nullable Node<E>> buckets;
    private final AtomicInteger size = new AtomicInteger();

    /** {@code bucketCount} must be a power of two. */
    public IdentityTable(int bucketCount) {
        buckets = new AtomicReferenceArray<>(bucketCount);
    }

    public int size() {
        return size.get();
    }

    public @Nullable E get(Object key) {
        for (Node<E> node = buckets.get(getBucketIndex(key)); node != null; node = node.next) {
            if (node.entry.hasKey(key)) {
                return node.entry;
            }
        }
        return null;
    }

    /** Whether an entry matches among those whose keys have the same bucket as {@code key}. */
    public boolean anyInBucket(Object key, Predicate<E> predicate) {
        for (Node<E> node = buckets.get(getBucketIndex(key)); node != null; node = node.next) {
            if (predicate.test(node.entry)) {
                return true;
            }
        }
        return false;
    }

    /** Adds an entry. The caller guarantees that {@code key} is absent and that no other thread adds it meanwhile. */
    public void add(Object key, E entry) {
        int index = getBucketIndex(key);
        Node<E> head;
        do {
            head = buckets.get(index);
        } while (!buckets.compareAndSet(index, head, new Node<>(entry, head)));
        size.incrementAndGet();
    }

    /** Removes the entries that match. {@code predicate} can be called more than once for an entry. */
    public void removeIf(Predicate<E> predicate) {
        for (int index = 0; index < buckets.length(); index++) {
            Node<E> head = buckets.get(index);
            while (head != null && !tryRemove(index, head, predicate)) {
                head = buckets.get(index);
            }
        }
    }

    private boolean tryRemove(int index, Node<E> head, Predicate<E> predicate) {
        Node<E> firstMatch = head;
        while (firstMatch != null && !predicate.test(firstMatch.entry)) {
            firstMatch = firstMatch.next;
        }
        if (firstMatch == null) {
            return true;
        }
        Node<E> remaining = null;
        int removedCount = 0;
        for (Node<E> node = head; node != null; node = node.next) {
            if (predicate.test(node.entry)) {
                removedCount++;
            } else {
                remaining = new Node<>(node.entry, remaining);
            }
        }
        if (!buckets.compareAndSet(index, head, remaining)) {
            return false;
        }
        size.addAndGet(-removedCount);
        return true;
    }

    public void forEach(Consumer<E> action) {
        for (int index = 0; index < buckets.length(); index++) {
            for (Node<E> node = buckets.get(index); node != null; node = node.next) {
                action.accept(node.entry);
            }
        }
    }

    private int getBucketIndex(Object key) {
        return System.identityHashCode(key) & (buckets.length() - 1);
    }
}
