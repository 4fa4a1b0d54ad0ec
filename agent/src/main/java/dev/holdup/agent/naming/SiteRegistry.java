package dev.holdup.agent.naming;

import dev.holdup.probe.event.SiteEvent;
import dev.holdup.probe.runtime.EventSink;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The sites found so far. Each chunk gets all of them, so that it still makes sense when older ones are dropped. */
public final class SiteRegistry {
    private final Queue<Site> pending = new ConcurrentLinkedQueue<>();
    private final Set<String> keys = new HashSet<>();
    private final List<Site> known = new ArrayList<>();
    private int committedCount;

    /** Any thread may call it, and never blocks. */
    public void add(Site site) {
        pending.add(site);
    }

    /** Commits those that the current chunk lacks. One thread at a time calls it. */
    public void commit(EventSink sink, boolean isChunkEnd) {
        for (Site site = pending.poll(); site != null; site = pending.poll()) {
            if (keys.add(site.getKey())) {
                known.add(site);
            }
        }
        for (Site site : known.subList(committedCount, known.size())) {
            SiteEvent event = new SiteEvent();
            event.role = site.role();
            event.method = site.method();
            event.firstLine = site.firstLine();
            event.lastLine = site.lastLine();
            event.name = site.name();
            sink.commit(event);
        }
        committedCount = isChunkEnd ? 0 : known.size();
    }
}
