package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.AggregatedInput.StackSamples;
import dev.holdup.analyzer.reader.AggregatedInput.WeightType;
import dev.holdup.analyzer.reader.WeightedStack;
import dev.holdup.analyzer.reader.WeightedStack.Weight;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses collapsed stacks: lines of the form {@code outer;inner count}. */
final class CollapsedParser {
    private static final String NUMBER = "\\d{1,18}+(?:[.,]\\d{1,18}+)?(?:[eE][+-]?\\d\\d?)?";
    private static final Pattern COUNT = Pattern.compile(NUMBER);
    private static final Pattern AMBIGUOUS_COUNT = Pattern.compile("\\d{1,3}(?:,\\d{3})++");
    private static final Pattern TRAILING_COUNT = Pattern.compile("\\S\\s++" + NUMBER + "$");
    private static final Pattern TWO_TRAILING_COUNTS = Pattern.compile("\\S\\s++" + NUMBER + "\\s++" + NUMBER + "$");
    private static final int MAX_COUNTS_LENGTH = 128;

    private static final Pattern FRAME_SEPARATOR = Pattern.compile("\\S;\\S");
    private static final Pattern SINGLE_FRAME_LINE = Pattern.compile("\\s*+[^\\s\\d]\\S*+(?<![:=,]|/s)\\s++" + NUMBER);
    private static final Pattern SYMBOL_SYNTAX = Pattern.compile("\\w\\(|::|^\\[|_\\[.]$");
    private static final Pattern LOGGED_SQL = Pattern.compile("(?i)[^;]*?\\b(?:statement|query|execute \\S++): ");
    private static final Pattern LOST_LINE_BREAK = Pattern.compile("\\S " + NUMBER + "( ++)(?=[^\\s\\d])");

    /** async-profiler writes the thread as the outermost frame. */
    private static final Pattern THREAD_FRAME = Pattern.compile("\\[(.*?) ?tid=(\\d++)]");

    /** bcc writes this frame between the user stack and the kernel stack. */
    private static final char KERNEL_DELIMITER = '-';

    private final String fileName;
    private final LineReader lines;
    private final List<Warning> warnings;
    private final boolean hasTwoCounts;
    private final boolean hasLostLineBreaks;

    private final DistinctStacks stacks = new DistinctStacks();
    private final SkippedLines skippedLines = new SkippedLines();
    private final ParseCache<Weight> stackCache = new ParseCache<>();
    private final ParseCache<Frame> frameCache = new ParseCache<>();
    private final Map<String, Frame> kernelFramesByMethod = new HashMap<>();
    private final List<Frame> frames = new ArrayList<>();
    private final Set<String> rootMethods = new HashSet<>();
    private final List<AmbiguousLine> ambiguousLines = new ArrayList<>();

    /** A line such as {@code VM Thread 3} or {@code Sent in 2024}. It is a stack if another stack has that root. */
    private record AmbiguousLine(long lineNumber, Frame frame, double count) {}

    CollapsedParser(TextHead head, InputStream stream, List<Warning> warnings) {
        this.fileName = head.fileName();
        this.lines = head.openLines(stream);
        this.warnings = warnings;
        List<String> stackLines =
                head.dataLines().stream().filter(CollapsedParser::isStack).toList();
        this.hasTwoCounts =
                !stackLines.isEmpty() && stackLines.stream().allMatch(line -> endsWith(line, TWO_TRAILING_COUNTS));
        this.hasLostLineBreaks = head.dataLines().size() == 1
                && LOST_LINE_BREAK
                        .matcher(head.text())
                        .find(Math.max(0, head.text().indexOf(';')));
    }

    /** Any text can have a line that ends in a number, so this requires two stacks or a majority of the lines. */
    static boolean matches(TextHead head) {
        List<String> lines = head.dataLines();
        long stackCount =
                lines.stream().filter(CollapsedParser::isStack).limit(2).count();
        if (stackCount == 2) {
            return true;
        }
        long singleFrameCount = lines.stream()
                .filter(line ->
                        !isStack(line) && SINGLE_FRAME_LINE.matcher(line).matches())
                .count();
        if (stackCount == 1) {
            return 2 * (1 + singleFrameCount) >= lines.size();
        }
        return (singleFrameCount > 0 && singleFrameCount == lines.size())
                || (head.isFirstLineTruncated() && head.contains(FRAME_SEPARATOR));
    }

    private static boolean isStack(String line) {
        return FRAME_SEPARATOR.matcher(line).find()
                && endsWith(line, TRAILING_COUNT)
                && !LOGGED_SQL.matcher(line).lookingAt();
    }

    private static boolean endsWith(String line, Pattern counts) {
        return counts.matcher(line)
                .region(Math.max(0, line.length() - MAX_COUNTS_LENGTH), line.length())
                .find();
    }

    StackSamples parse() throws IOException {
        while (lines.next()) {
            if (hasLostLineBreaks && lines.bytes()[lines.start()] != '#' && lines.split(LOST_LINE_BREAK)) {
                warnings.add(new InputWarning.LostLineEnds(fileName, lines.number()));
            }
            parseLine();
        }
        for (AmbiguousLine line : ambiguousLines) {
            if (rootMethods.contains(line.frame().method())) {
                WeightedStack stack = stacks.getOrAdd(List.of(line.frame()));
                stack.getWeight(WeightedStack.UNKNOWN_THREAD).add(line.count(), Double.NaN);
            } else {
                skippedLines.add(line.lineNumber());
            }
        }
        if (hasTwoCounts) {
            warnings.add(new InputWarning.TwoCounts(fileName));
        }
        skippedLines.toWarning(fileName, Input.Format.COLLAPSED).ifPresent(warnings::add);
        WeightType type = CollapsedWeights.inferType(fileName, stacks.toList(), warnings);
        Input input = new Input(fileName, Input.Format.COLLAPSED, Map.of(), Map.of());
        return new StackSamples(input, Map.of(type, stacks.toList()), null, null);
    }

    private void parseLine() {
        byte[] bytes = lines.bytes();
        int start = Bytes.skipBlanks(bytes, lines.start(), lines.end());
        if (start == lines.end() || isComment(start)) {
            return;
        }
        int countStart = Bytes.skipNonBlanksBackward(bytes, start, lines.end());
        double count = countStart == start ? Double.NaN : parseCount(countStart, lines.end());
        if (Double.isNaN(count)) {
            skippedLines.add(lines.number());
            return;
        }
        int end = Bytes.skipBlanksBackward(bytes, start, countStart);
        if (hasTwoCounts) {
            int firstCountStart = Bytes.skipNonBlanksBackward(bytes, start, end);
            if (firstCountStart > start && !Double.isNaN(parseCount(firstCountStart, end))) {
                end = Bytes.skipBlanksBackward(bytes, start, firstCountStart);
            }
        }
        Weight weight = stackCache.get(bytes, start, end);
        if (weight == null) {
            if (isAmbiguous(start, end)) {
                ambiguousLines.add(new AmbiguousLine(lines.number(), parseFrame(start, end), count));
                return;
            }
            weight = parseStack(start, end);
            // Most files list each stack once, so a stack is cached only when it repeats.
            if (weight.count() > 0) {
                stackCache.put(bytes, start, end, weight);
            }
        }
        weight.add(count, Double.NaN);
    }

    /** A stack may start with a thread name such as {@code #1}. */
    private boolean isComment(int start) {
        byte[] bytes = lines.bytes();
        return bytes[start] == '#' && !(Bytes.isDigit(bytes[start + 1]) && isStack(lines.text()));
    }

    private boolean isAmbiguous(int start, int end) {
        int separator = Bytes.indexOf(';', lines.bytes(), start, end);
        if (separator < end && lines.bytes()[separator + 1] != ' ') {
            return false;
        }
        String text = lines.text(start, end);
        return (text.contains(" ") || text.endsWith(":"))
                && !FRAME_SEPARATOR.matcher(text).find()
                && !SYMBOL_SYNTAX.matcher(text).find();
    }

    /** Returns the weight of the stack and thread in {@code [start, end)}. */
    private Weight parseStack(int start, int end) {
        frames.clear();
        boolean inKernel = false;
        for (int from = start; from < end; ) {
            int to = Bytes.indexOf(';', lines.bytes(), from, end);
            if (to == from + 1 && lines.bytes()[from] == KERNEL_DELIMITER && !frames.isEmpty()) {
                inKernel = true;
            } else {
                // Most tools do not mark kernel frames, but whatever the kernel calls is kernel code.
                Frame frame = parseFrame(from, to);
                frames.add(inKernel && frame.kind() == Frame.Kind.NATIVE ? toKernelFrame(frame) : frame);
                inKernel |= frame.kind() == Frame.Kind.KERNEL;
                DistinctStacks.checkDepth(frames, lines);
            }
            from = to + 1;
        }
        Collections.reverse(frames);
        String root = frames.getLast().method();
        rootMethods.add(root);
        String thread = WeightedStack.UNKNOWN_THREAD;
        Matcher threadFrame = root.startsWith("[") ? THREAD_FRAME.matcher(root) : null;
        if (threadFrame != null && threadFrame.matches()) {
            thread = (threadFrame.group(1) + " " + threadFrame.group(2)).strip();
            frames.removeLast();
        }
        return stacks.getOrAdd(frames).getWeight(thread);
    }

    private Frame parseFrame(int from, int to) {
        Frame frame = frameCache.get(lines.bytes(), from, to);
        return frame != null
                ? frame
                : frameCache.put(lines.bytes(), from, to, FrameParser.parseCollapsedFrame(lines.text(from, to)));
    }

    private Frame toKernelFrame(Frame frame) {
        return kernelFramesByMethod.computeIfAbsent(
                frame.method(), method -> new Frame(method, Frame.NO_LINE, Frame.Kind.KERNEL));
    }

    /** Returns NaN if {@code [from, to)} is not a number. */
    private double parseCount(int from, int to) {
        if (to - from <= Bytes.MAX_LONG_DIGITS && Bytes.skipDigits(lines.bytes(), from, to) == to) {
            return (double) Bytes.parseLong(lines.bytes(), from, to);
        }
        String text = lines.text(from, to);
        if (AMBIGUOUS_COUNT.matcher(text).matches() && lines.text().contains(";")) {
            throw lines.createError("the comma in the count " + text + " may be a thousands separator or a decimal"
                    + " comma. Remove it, or replace it with a point.");
        }
        return COUNT.matcher(text).matches() ? Double.parseDouble(text.replace(',', '.')) : Double.NaN;
    }
}
