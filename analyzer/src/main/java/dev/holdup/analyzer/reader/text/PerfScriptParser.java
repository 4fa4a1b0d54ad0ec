package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.reader.AggregatedInput.StackSamples;
import dev.holdup.analyzer.reader.WeightedStack;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the output of {@code perf script}: for each sample a header line, and then one line per frame. */
final class PerfScriptParser {
    private static final String ADDRESS = "\\p{XDigit}{1,16}+";
    private static final Pattern SIGNATURE = Pattern.compile("(?m)^# perf script$|^\\t[ \\p{XDigit}]{15}\\p{XDigit} \\S"
            + "|\\s\\d++[.,]\\d{6,9}+: ++(?:\\d++ ++)?[a-z][\\w/:=,.-]*+(?<=:)(?:\\s|$)"
            + "|(?:^|[:\\d] )[ \\t]*+" + ADDRESS + " \\S.{0,512}? \\((?:[/\\[][^()\\n]*+|inlined)\\)$");

    /** A module or an event that is followed by another frame or header on the same line. */
    private static final Pattern LOST_LINE_BREAK = Pattern.compile("(?:\\s\\([^\\s()]++\\)|[a-zA-Z]:(?=\\s))(\\s*+)(?="
            + ADDRESS + " \\S|\\S.{0,63}?\\s\\d++[.,]\\d{6,9}+:|\\S.{0,15}?\\s++[\\d/]++\\s++[a-z][\\w:-]*+(?<=:)\\s)");

    /** The line that {@code -F +srcline} prints after a frame. */
    private static final Pattern SOURCE_LINE = Pattern.compile("\\s++\\S++(?<=\\d|]|\\?)(?: \\(inlined\\))?");

    private static final Pattern LOST_COUNT = Pattern.compile("lost (\\d{1,15})");
    private static final Pattern CPU_COUNT = Pattern.compile("# nrcpus online ?: (\\d{1,6})");

    /** perf prints a tab, the address in 16 columns, and a blank. */
    private static final int SYMBOL_COLUMN = 18;

    private final String fileName;
    private final LineReader lines;
    private final List<Warning> warnings;
    private final boolean hasTimestamps;
    private final boolean hasCallStacks;

    private final PerfHeaderParser headerParser;
    private final PerfSampleAggregator samples;
    private final DistinctStacks stacks = new DistinctStacks();
    private final FrameParser frameParser = new FrameParser();
    private final ParseCache<List<Frame>> frameCache = new ParseCache<>();
    private final ParseCache<Callers> callerCache = new ParseCache<>();
    private final SkippedLines skippedLines = new SkippedLines();
    private long lostSampleCount;
    private @Nullable Integer cpuCount;

    // The current sample.
    private PerfHeader header = PerfHeader.NONE;
    private long headerLineNumber;
    private List<Frame> framesInHeader = List.of();
    private final List<Frame> frames = new ArrayList<>();
    /** If not null, these callers follow the one frame in {@link #frames}. */
    private @Nullable Callers cachedCallers;

    private boolean afterBlankLine;

    /** The lines of a sample after its first frame, and the stacks that they complete. */
    private record Callers(List<Frame> frames, int lineCount, Map<Frame, WeightedStack> stacksByTopFrame) {}

    PerfScriptParser(TextHead head, InputStream stream, Filter filter, List<Warning> warnings) {
        this.fileName = head.fileName();
        this.lines = head.openLines(stream);
        this.warnings = warnings;
        this.hasTimestamps =
                head.contains(PerfHeaderParser.TIMESTAMP) || head.dataLines().isEmpty();
        this.hasCallStacks = head.text().contains("\n\n") || head.text().contains("\t");
        this.headerParser = new PerfHeaderParser(lines);
        this.samples = new PerfSampleAggregator(fileName, filter, warnings);
    }

    static boolean matches(TextHead head) {
        return head.contains(SIGNATURE);
    }

    StackSamples parse() throws IOException {
        while (lines.next()) {
            boolean isFrame = parseLine();
            if (header == PerfHeader.NONE) {
                if (!hasCallStacks) {
                    endSample();
                }
            } else if (isFrame
                    && frames.size() == 1
                    && lines.number() == headerLineNumber + 1
                    && lines.peekParagraph()) {
                parseCallers();
            }
        }
        endSample();
        skippedLines.toWarning(fileName, Input.Format.PERF).ifPresent(warnings::add);
        if (lostSampleCount > 0) {
            warnings.add(new InputWarning.SamplesLost(fileName, lostSampleCount));
        }
        return samples.finish(stacks.toList(), cpuCount);
    }

    /** The first frame has an arbitrary address, but return addresses repeat, so the callers are cached as one text. */
    private void parseCallers() throws IOException {
        cachedCallers = callerCache.get(lines.bytes(), lines.start(), lines.end());
        if (cachedCallers != null) {
            lines.skipParagraph(cachedCallers.lineCount());
            return;
        }
        int length = lines.end() - lines.start();
        int lineCount = (int) lines.text().lines().count();
        byte[] text = Arrays.copyOfRange(lines.bytes(), lines.start(), lines.end() + Bytes.PADDING);
        for (int i = 0; i < lineCount; i++) {
            if (!lines.next() || !parseLine()) {
                return;
            }
        }
        List<Frame> callerFrames = List.copyOf(frames.subList(1, frames.size()));
        callerCache.put(text, 0, length, new Callers(callerFrames, lineCount, new HashMap<>(2)));
    }

    /** Returns whether the line is one line of a call stack, and has no other effect. */
    private boolean parseLine() {
        byte[] bytes = lines.bytes();
        int start = lines.start();
        if (lines.end() - start > SYMBOL_COLUMN
                && bytes[start] == '\t'
                && bytes[start + SYMBOL_COLUMN - 2] != ' '
                && bytes[start + SYMBOL_COLUMN - 1] == ' ') {
            List<Frame> cached = frameCache.get(bytes, start + SYMBOL_COLUMN, lines.end());
            if (cached != null) {
                addFrames(cached);
                return true;
            }
        }
        if (start == lines.end()) {
            afterBlankLine = true;
            // If samples have headers, a stray blank line does not split one.
            if (header == PerfHeader.NONE) {
                endSample();
            }
            return false;
        }
        if (bytes[start] != '#' && hasTextAfterModule() && lines.split(LOST_LINE_BREAK)) {
            parseLine();
            return false;
        }
        return !parseHeaderOrComment() && parseFrameLine();
    }

    /** A cheap test that excludes most lines before {@link #LOST_LINE_BREAK} is tried. */
    private boolean hasTextAfterModule() {
        int last = lines.end() - 1;
        int open = Bytes.indexOfPair(' ', '(', lines.bytes(), lines.start(), last);
        return Bytes.indexOf(')', lines.bytes(), open, last) < last;
    }

    private boolean parseHeaderOrComment() {
        byte first = lines.bytes()[lines.start()];
        PerfHeader parsed = hasTimestamps ? headerParser.parseTimed() : null;
        // A command may have a name such as #1.
        if (parsed == null && first == '#' && !Bytes.isDigit(lines.bytes()[lines.start() + 1])) {
            Matcher count = CPU_COUNT.matcher(lines.text());
            cpuCount = count.matches() ? Integer.valueOf(count.group(1)) : cpuCount;
            return true;
        }
        if (!hasTimestamps && first != '\t') {
            parsed = headerParser.parseUntimed();
        }
        if (parsed != null) {
            startSample(parsed);
        }
        return parsed != null;
    }

    private boolean parseFrameLine() {
        byte[] bytes = lines.bytes();
        int symbolStart = PerfHeaderParser.skipAddress(bytes, lines.start(), lines.end());
        // Prose may start with a word such as "a" or "2024", but it is not indented and has no module.
        if (symbolStart >= 0 && (Bytes.isBlank(bytes[lines.start()]) || bytes[lines.end() - 1] == ')')) {
            addFrames(parseFrames(symbolStart));
            return true;
        }
        if (!frames.isEmpty() && SOURCE_LINE.matcher(lines.text()).matches()) {
            return true;
        }
        skippedLines.add(lines.number());
        // The line may be a corrupt header, whose frames must not be appended to the previous sample.
        if (afterBlankLine && !frames.isEmpty()) {
            endSample();
        }
        return false;
    }

    private List<Frame> parseFrames(int from) {
        List<Frame> cached = frameCache.get(lines.bytes(), from, lines.end());
        return cached != null
                ? cached
                : frameCache.put(
                        lines.bytes(), from, lines.end(), frameParser.parsePerfFrames(lines.text(from, lines.end())));
    }

    private void addFrames(List<Frame> added) {
        if (cachedCallers != null) {
            frames.addAll(cachedCallers.frames());
            cachedCallers = null;
        }
        for (int i = 0; i < added.size(); i++) {
            frames.add(added.get(i));
        }
        DistinctStacks.checkDepth(frames, lines);
        afterBlankLine = false;
    }

    private void startSample(PerfHeader parsed) {
        endSample();
        if (parsed.event().startsWith(PerfHeader.METADATA_PREFIX)) {
            Matcher count = LOST_COUNT.matcher(lines.text());
            if (parsed.event().startsWith("PERF_RECORD_LOST") && count.find()) {
                lostSampleCount += Long.parseLong(count.group(1));
            }
            return;
        }
        int symbolStart = PerfHeaderParser.skipAddress(lines.bytes(), parsed.endIndex(), lines.end());
        header = parsed;
        headerLineNumber = lines.number();
        framesInHeader = symbolStart >= 0 ? parseFrames(symbolStart) : List.of();
        afterBlankLine = false;
    }

    private void endSample() {
        if (cachedCallers != null) {
            samples.add(header, getStack(frames.getFirst(), cachedCallers));
        } else if (!frames.isEmpty()) {
            samples.add(header, stacks.getOrAdd(frames));
        } else if (!framesInHeader.isEmpty() || !header.event().isEmpty() || header.timeNanos() != PerfHeader.ABSENT) {
            samples.add(header, stacks.getOrAdd(framesInHeader));
        } else if (header != PerfHeader.NONE) {
            skippedLines.add(headerLineNumber);
        }
        header = PerfHeader.NONE;
        framesInHeader = List.of();
        frames.clear();
        cachedCallers = null;
    }

    private WeightedStack getStack(Frame topFrame, Callers callers) {
        WeightedStack stack = callers.stacksByTopFrame().get(topFrame);
        if (stack == null) {
            frames.addAll(callers.frames());
            stack = stacks.getOrAdd(frames);
            callers.stacksByTopFrame().put(topFrame, stack);
        }
        return stack;
    }
}
