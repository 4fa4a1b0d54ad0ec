package dev.holdup.flamegraphs.export;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.flamegraphs.tree.GraphType;
import dev.holdup.flamegraphs.tree.NodeLabel;
import dev.holdup.flamegraphs.tree.WeightedStack;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * One graph as a gzipped {@code perftools.profiles.Profile}. Sample types are named as in Go's own mutex and CPU
 * profiles, because profile stores recognize them by name. The thread, the lock and the state are labels.
 */
public final class PprofWriter {
    // Fields of the message Profile in pprof's profile.proto. The small messages number theirs from 1.
    private static final int SAMPLE_TYPE = 1;
    private static final int SAMPLE = 2;
    private static final int MAPPING = 3;
    private static final int LOCATION = 4;
    private static final int FUNCTION = 5;
    private static final int STRING_TABLE = 6;
    private static final int DURATION_NANOS = 10;
    private static final int PERIOD_TYPE = 11;
    private static final int DEFAULT_SAMPLE_TYPE = 14;

    private static final int MAPPING_HAS_FUNCTIONS = 7;
    private static final int LOCATION_LINE = 4;
    private static final int BUFFER_BYTES = 1 << 16;

    private final ProtobufMessage profile = new ProtobufMessage();
    private final Map<String, Integer> strings = new HashMap<>();
    private final Map<String, Integer> functions = new HashMap<>();
    private final Map<Frame, Integer> locations = new HashMap<>();
    private final CarryRounder weights = new CarryRounder();
    private final CarryRounder details = new CarryRounder();

    private PprofWriter() {
        internString("");
    }

    public static void write(Profile profile, GraphType graph, OutputStream out) throws IOException {
        FastGzipOutputStream gzip = new FastGzipOutputStream(out);
        new PprofWriter().writeTo(gzip, profile, graph);
        gzip.finish();
    }

    private void writeTo(OutputStream out, Profile source, GraphType graph) throws IOException {
        List<WeightedStack> rows = graph.getRows(source);
        boolean detailed = WeightedStack.allHaveDetail(rows);
        boolean detailFirst = graph.detailUnit() != GraphType.Unit.NANOS;
        ProtobufMessage weightType = encodeValueType(graph, graph.unit());
        if (detailed && detailFirst) {
            profile.addMessage(SAMPLE_TYPE, encodeValueType(graph, graph.detailUnit()));
        }
        profile.addMessage(SAMPLE_TYPE, weightType);
        if (detailed && !detailFirst) {
            profile.addMessage(SAMPLE_TYPE, encodeValueType(graph, graph.detailUnit()));
        }
        profile.addNumber(DEFAULT_SAMPLE_TYPE, internString(getTypeName(graph, graph.unit())));
        profile.addMessage(PERIOD_TYPE, detailed ? encodeValueType(graph, graph.detailUnit()) : weightType);
        // Without a mapping that has its functions, pprof looks for a binary to take symbols from.
        profile.addMessage(MAPPING, new ProtobufMessage().addNumber(1, 1).addNumber(MAPPING_HAS_FUNCTIONS, 1));
        Long duration = source.statistics().durationNanos();
        if (duration != null) {
            profile.addNumber(DURATION_NANOS, duration);
        }
        for (WeightedStack row : rows) {
            ProtobufMessage values = new ProtobufMessage();
            if (detailed && detailFirst) {
                values.addVarint(details.round(row.detail()));
            }
            values.addVarint(weights.round(row.weight()));
            if (detailed && !detailFirst) {
                values.addVarint(details.round(row.detail()));
            }
            profile.addMessage(SAMPLE, encodeSample(row, values));
            if (profile.size() > BUFFER_BYTES) {
                profile.drainTo(out);
            }
        }
        profile.drainTo(out);
    }

    private ProtobufMessage encodeSample(WeightedStack row, ProtobufMessage values) {
        ProtobufMessage stack = new ProtobufMessage();
        for (Frame frame : row.stack().frames()) {
            stack.addVarint(internLocation(frame));
        }
        if (stack.size() == 0) {
            stack.addVarint(internLocation(new Frame(NodeLabel.NO_STACK.name(), Frame.NO_LINE, Frame.Kind.UNRESOLVED)));
        }
        ProtobufMessage sample = new ProtobufMessage().addMessage(1, stack).addMessage(2, values);
        addLabel(sample, "thread", row.thread());
        if (row.lock() != null) {
            addLabel(sample, "lock", row.lock().name());
        }
        if (row.leafLabel() != null) {
            addLabel(sample, "state", row.leafLabel().text());
        }
        return sample;
    }

    private void addLabel(ProtobufMessage sample, String key, String value) {
        if (!value.isEmpty()) {
            sample.addMessage(
                    3, new ProtobufMessage().addNumber(1, internString(key)).addNumber(2, internString(value)));
        }
    }

    private int internLocation(Frame frame) {
        Integer id = locations.get(frame);
        if (id == null) {
            id = locations.size() + 1;
            locations.put(frame, id);
            ProtobufMessage line = new ProtobufMessage()
                    .addNumber(1, internFunction(frame.method()))
                    .addNumber(2, frame.line());
            profile.addMessage(
                    LOCATION,
                    new ProtobufMessage().addNumber(1, id).addNumber(2, 1).addMessage(LOCATION_LINE, line));
        }
        return id;
    }

    /** Omits the system name, which pprof would demangle, stripping {@code <init>} as if it were a template. */
    private int internFunction(String method) {
        return functions.computeIfAbsent(method, name -> {
            int id = functions.size() + 1;
            profile.addMessage(FUNCTION, new ProtobufMessage().addNumber(1, id).addNumber(2, internString(name)));
            return id;
        });
    }

    private int internString(String text) {
        return strings.computeIfAbsent(text, added -> {
            profile.addString(STRING_TABLE, added);
            return strings.size();
        });
    }

    private ProtobufMessage encodeValueType(GraphType graph, GraphType.Unit unit) {
        return new ProtobufMessage()
                .addNumber(1, internString(getTypeName(graph, unit)))
                .addNumber(2, internString(unit == GraphType.Unit.NANOS ? "nanoseconds" : "count"));
    }

    private static String getTypeName(GraphType graph, GraphType.Unit unit) {
        return switch (unit) {
            case NANOS -> graph == GraphType.WAIT || graph == GraphType.OTHER ? "delay" : graph.toString();
            case WAITS -> "contentions";
            default -> unit.name().toLowerCase(Locale.ROOT);
        };
    }

    /** The compression level that Go's runtime uses for its own profiles. */
    private static final class FastGzipOutputStream extends GZIPOutputStream {
        FastGzipOutputStream(OutputStream out) throws IOException {
            super(out, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
