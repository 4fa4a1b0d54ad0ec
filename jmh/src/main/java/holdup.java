import dev.holdup.jmh.HoldupProfiler;
import org.openjdk.jmh.profile.ProfilerException;

/** Makes {@code -prof holdup} work: JMH resolves the name of a profiler that is not built in as a class name. */
@SuppressWarnings({"DefaultPackage", "IdentifierName"})
public final class holdup extends HoldupProfiler {
    /** Takes the text after {@code holdup:}. */
    public holdup(String options) throws ProfilerException {
        super(options);
    }
}
