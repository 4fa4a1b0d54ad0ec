package dev.holdup.jfr;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.holdup.jfr.Chunk.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Passes a chunk's events to handlers, in file order, and skips other types by length. It is not thread-safe. */
public final class EventScanner {
    /** The maximum size of an event's length and type id. */
    private static final int PREFIX_BYTES = 2 * Cursor.MAX_VARINT_BYTES;

    private final ConstantPools constants;
    private final Chunk chunk;
    private final Map<String, Function<Type, Consumer<Event>>> handlerFactories = new HashMap<>();
    private final LongObjectHashMap<@Nullable Subscription> subscriptionsByTypeId = new LongObjectHashMap<>();
    private final Set<String> encounteredTypeNames = new HashSet<>();
    private final List<Event> events = new ArrayList<>();

    /** The number and the summed duration of the events of one type that were passed to its handler. */
    public record Total(String typeName, long count, long durationNanos) {}

    private record Subscription(Event event, Consumer<Event> handler) {}

    /** Scans the chunk of {@code constants}. */
    public EventScanner(ConstantPools constants) {
        this.constants = constants;
        this.chunk = constants.chunk();
    }

    public void onEvent(String typeName, Consumer<Event> handler) {
        onEventType(typeName, type -> handler);
    }

    /** Subscribes to a frequent type. {@code handlerFactory} runs at its first event, and looks the fields up once. */
    public void onEventType(String typeName, Function<Type, Consumer<Event>> handlerFactory) {
        handlerFactories.put(typeName, handlerFactory);
    }

    public Set<String> getSubscribedTypeNames() {
        return Set.copyOf(handlerFactories.keySet());
    }

    public List<Total> getTotals() {
        return events.stream().map(Event::getTotal).toList();
    }

    /** Whether a scan has passed an event of this type, with or without a handler. */
    public boolean hasEncountered(String typeName) {
        return encounteredTypeNames.contains(typeName);
    }

    public void scan(Slice slice) {
        scanAndSplit(slice, Long.MAX_VALUE);
    }

    /** Scans a slice, and returns it split into parts of about {@code partBytes}, which can be scanned in parallel. */
    public List<Slice> scanAndSplit(Slice slice, long partBytes) {
        List<Slice> parts = new ArrayList<>();
        byte[] block = new byte[(int) Math.min(JfrFile.BLOCK_BYTES, slice.end() - slice.start())];
        long partStart = slice.start();
        long offset = slice.start();
        while (offset < slice.end()) {
            if (offset - partStart >= partBytes) {
                parts.add(new Slice(partStart, offset));
                partStart = offset;
            }
            int length = (int) Math.min(block.length, slice.end() - offset);
            chunk.file().read(offset, block, length);
            int consumed = scanBlock(block, length, slice.end() - offset);
            if (consumed == 0) {
                int eventLength = (int) new Cursor(block, 0, length).readVarint();
                consumed = scanBlock(chunk.file().read(offset, eventLength), eventLength, eventLength);
            }
            offset += consumed;
        }
        parts.add(new Slice(partStart, slice.end()));
        return parts;
    }

    /** Returns the position of the first event that is not yet handled or skipped, which may be beyond the block. */
    private int scanBlock(byte[] block, int blockLength, long availableBytes) {
        int startLimit = blockLength == availableBytes ? blockLength : blockLength - PREFIX_BYTES;
        Cursor in = new Cursor(block, 0, blockLength);
        long typeId = -1;
        Subscription subscription = null;
        int start = 0;
        while (start < startLimit) {
            in.position = start;
            in.limit = blockLength;
            int end = start + JfrFile.checkEventLength(in.readVarint(), availableBytes - start);
            long previousTypeId = typeId;
            typeId = in.readVarint();
            if (typeId != previousTypeId) {
                subscription = findSubscription(typeId);
            }
            if (subscription != null) {
                if (end > blockLength) {
                    break;
                }
                in.limit = end;
                subscription.event.decodeNext(in);
                subscription.handler.accept(subscription.event);
            }
            start = end;
        }
        return start;
    }

    private @Nullable Subscription findSubscription(long typeId) {
        int slot = subscriptionsByTypeId.indexOf(typeId);
        if (subscriptionsByTypeId.indexExists(slot)) {
            return subscriptionsByTypeId.indexGet(slot);
        }
        Type type = chunk.metadata().findType(typeId);
        if (type == null) {
            return null;
        }
        encounteredTypeNames.add(type.name());
        Function<Type, Consumer<Event>> factory = handlerFactories.get(type.name());
        Subscription subscription = null;
        if (factory != null) {
            subscription = new Subscription(new Event(constants, type), factory.apply(type));
            events.add(subscription.event);
        }
        subscriptionsByTypeId.put(typeId, subscription);
        return subscription;
    }
}
