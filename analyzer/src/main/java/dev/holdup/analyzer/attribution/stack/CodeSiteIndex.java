package dev.holdup.analyzer.attribution.stack;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.reader.event.CodeSite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A process's {@link CodeSite}s by method. It is empty unless the agent ran. */
public final class CodeSiteIndex {
    private final Map<String, List<CodeSite>> sitesByMethod = new HashMap<>();

    public CodeSiteIndex(List<CodeSite> sites) {
        for (CodeSite site : new LinkedHashSet<>(sites)) {
            sitesByMethod
                    .computeIfAbsent(site.method(), _ -> new ArrayList<>(2))
                    .add(site);
        }
    }

    public boolean isEmpty() {
        return sitesByMethod.isEmpty();
    }

    public List<CodeSite> getSitesInMethod(Frame frame) {
        return sitesByMethod.getOrDefault(frame.method(), List.of());
    }

    /** Returns the innermost site with this role that contains the frame's line. */
    @Nullable
    public CodeSite find(@Nullable Frame frame, CodeSite.Role role) {
        if (frame == null) {
            return null;
        }
        CodeSite innermost = null;
        for (CodeSite site : getSitesInMethod(frame)) {
            if (site.role() == role
                    && site.containsLine(frame.line())
                    && (innermost == null || countLines(site) < countLines(innermost))) {
                innermost = site;
            }
        }
        return innermost;
    }

    private static long countLines(CodeSite site) {
        return site.firstLine() == 0 ? Long.MAX_VALUE : (long) site.lastLine() - site.firstLine();
    }
}
