package dev.holdup.analyzer.attribution.stack;

import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.CodeSite;

/** Locates call sites in one process, outside the lock's implementation and the program's own lock wrappers. */
public final class CallSiteLocator {
    private final StackResolver stacks;
    private final CodeSiteIndex sites;

    public CallSiteLocator(StackResolver stacks, CodeSiteIndex sites) {
        this.stacks = stacks;
        this.sites = sites;
    }

    public Stack locate(ProgramStack recorded) {
        Stack stack = stacks.locateCallSite(recorded);
        return stacks.moveCallSite(
                stack,
                stacks.skipCallSites(
                        stack.frames(),
                        stack.callSiteIndex(),
                        frame -> sites.find(frame, CodeSite.Role.WRAPPER) != null));
    }
}
