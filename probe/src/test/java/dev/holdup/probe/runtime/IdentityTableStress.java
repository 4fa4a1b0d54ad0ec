package dev.holdup.probe.runtime;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** One thread adds an entry while the sampler removes another from the same bucket. */
@JCStressTest
@Outcome(id = "true, false", expect = Expect.ACCEPTABLE)
@Outcome(expect = Expect.FORBIDDEN, desc = "The addition or the removal is lost.")
@State
public class IdentityTableStress {
    private static final class Key implements IdentityTable.Entry {
        @Override
        public boolean hasKey(Object key) {
            return key == this;
        }
    }

    private final IdentityTable<Key> table = new IdentityTable<>(1);
    private final Key added = new Key();
    private final Key removed = new Key();

    public IdentityTableStress() {
        table.add(removed, removed);
    }

    @Actor
    public void add() {
        table.add(added, added);
    }

    @Actor
    public void remove() {
        table.removeIf(entry -> entry == removed);
    }

    @Arbiter
    public void check(ZZ_Result result) {
        result.r1 = table.get(added) != null && table.size() == 1;
        result.r2 = table.get(removed) != null;
    }
}
