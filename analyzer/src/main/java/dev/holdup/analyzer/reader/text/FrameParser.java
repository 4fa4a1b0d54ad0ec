package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Frame.Kind;
import dev.holdup.analyzer.model.MethodNames;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Normalizes the symbols that profilers print, so that a function has one name across tools, builds and runs. */
final class FrameParser {
    /** Longer names are truncated, which bounds the cost of the patterns. C++ templates reach a few thousand. */
    private static final int MAX_NAME_LENGTH = 16_384;

    private static final String OFFSET_PREFIX = "+0x";
    private static final Pattern TYPE_ANNOTATION = Pattern.compile("_\\[([kjiw01])]$");
    private static final Pattern UNRESOLVED_SYMBOL =
            Pattern.compile("\\[[^ ]*]|(?:.*`)?(?:0x|func@0x)\\p{XDigit}++|\\?*+");
    private static final Pattern KERNEL_MODULE = Pattern.compile(
            "\\[(?!unknown|vdso|vsyscall|heap|stack|anon|JIT|uprobes).*|.*(?:vmlinu[xz][^/]*+|\\.ko(?:\\.\\w++)?)");

    /** The functions through which x64 and Arm enter the kernel, on a system call, an exception or an interrupt. */
    private static final Pattern KERNEL_ENTRY = Pattern.compile(
            "entry_SYSCALL_\\w++|do_syscall_64|asm_(?:exc|sysvec)_\\w++|el0t?_(?:64_sync|64_irq|sync|svc)");

    private static final Pattern JIT_MODULE = Pattern.compile("perf-\\d++\\.map|jitted-\\d++-|\\[JIT]");

    /** Symbol versions, the suffixes of a compiler's clones of a function, and the hash of a Rust symbol. */
    private static final Pattern COMPILER_SUFFIX =
            Pattern.compile("@@?[A-Z][\\w.]*+$|\\.(?:isra|part|constprop|lto_priv|llvm)\\.\\d++|\\.cold(?:\\.\\d++)?$"
                    + "| \\[clone [^]]{0,64}+]|::h\\p{XDigit}{16}$");

    /** From perf-map-agent: {@code Lcom/acme/Foo;::bar}. A collapsing script may have replaced the semicolon. */
    private static final Pattern JAVA_DESCRIPTOR =
            Pattern.compile("(?:L(?=[\\w$]++[/;]))?([\\w$/]++)[;:](?:::|\\.)(.++)");

    /** From async-profiler and the JVM's perf map: {@code com/acme/Foo.bar:12} or {@code void com.acme.Foo.bar}. */
    private static final Pattern JAVA_METHOD = Pattern.compile(
            "(?:[\\w$.\\[\\]]++ )?((?:[a-z_]\\w*+[./]){0,32}+[A-Z][\\w$]*+)\\.([\\w$<>]++)" + "(?::(\\d{1,9}+))?");

    /** async-profiler writes the class of a lock as an inlined frame, with dots and no method. */
    static final Pattern JAVA_CLASS = Pattern.compile("(?:[a-z_]\\w*+\\.){0,32}+[A-Z][\\w$]*+");

    /** A function is sampled at many offsets, and they all share one entry. */
    private final Map<PerfSymbol, List<Frame>> framesBySymbol = new HashMap<>();

    private record PerfSymbol(String name, String module) {}

    /** Parses one frame of a collapsed stack, such as {@code vfs_read_[k]}. */
    static Frame parseCollapsedFrame(String text) {
        String symbol = truncate(text.strip());
        Matcher annotation = TYPE_ANNOTATION.matcher(symbol);
        boolean annotated = symbol.endsWith("]") && annotation.find();
        symbol = stripOffset(annotated ? symbol.substring(0, annotation.start()) : symbol);
        if (UNRESOLVED_SYMBOL.matcher(symbol).matches()) {
            return new Frame(symbol.isEmpty() ? "[unknown]" : symbol, Frame.NO_LINE, Kind.UNRESOLVED);
        }
        String type = annotated ? annotation.group(1) : "";
        if (type.equals("i") && JAVA_CLASS.matcher(symbol).matches()) {
            return new Frame(symbol, Frame.NO_LINE, Kind.JAVA);
        }
        return type.equals("k") || KERNEL_ENTRY.matcher(symbol).matches()
                ? toNativeFrame(symbol, Kind.KERNEL)
                : toJavaOrNativeFrame(symbol);
    }

    /**
     * Parses the {@code symbol+offset (module)} after an address in {@code perf script} output. The result is one
     * frame, or a chain of inlined Java methods, innermost first.
     */
    List<Frame> parsePerfFrames(String text) {
        String symbol = text.strip();
        String module = "";
        int open = indexOfTrailingParentheses(symbol);
        if (open == 0 || (open > 0 && symbol.charAt(open - 1) == ' ')) {
            module = truncate(symbol.substring(open + 1, symbol.length() - 1));
            symbol = symbol.substring(0, open).strip();
        }
        return framesBySymbol.computeIfAbsent(
                new PerfSymbol(stripOffset(truncate(symbol)), module), FrameParser::toFrames);
    }

    private static List<Frame> toFrames(PerfSymbol symbol) {
        String name = symbol.name();
        String module = symbol.module().replace(" (deleted)", "");
        if (UNRESOLVED_SYMBOL.matcher(name).matches()) {
            String file = module.isEmpty() ? "unknown" : module.substring(module.lastIndexOf('/') + 1);
            file = JIT_MODULE.matcher(file).find() ? "JIT" : file;
            return List.of(new Frame(file.startsWith("[") ? file : "[" + file + "]", Frame.NO_LINE, Kind.UNRESOLVED));
        }
        if (!module.isEmpty() && !JIT_MODULE.matcher(module).find()) {
            return List.of(toNativeFrame(name, KERNEL_MODULE.matcher(module).matches() ? Kind.KERNEL : Kind.NATIVE));
        }
        Stream<String> outermostFirst = name.contains(";") ? Stream.of(name.split("->", -1)) : Stream.of(name);
        return List.copyOf(
                outermostFirst.map(FrameParser::toJavaOrNativeFrame).toList().reversed());
    }

    private static Frame toJavaOrNativeFrame(String symbol) {
        String name = MethodNames.stripLambdaSuffix(stripParameters(symbol));
        Matcher descriptor = JAVA_DESCRIPTOR.matcher(name);
        if (descriptor.matches()) {
            return toJavaFrame(descriptor.group(1), descriptor.group(2), Frame.NO_LINE);
        }
        Matcher method = JAVA_METHOD.matcher(name);
        if (method.matches() && !COMPILER_SUFFIX.matcher(name).find()) {
            int line = method.group(3) == null ? Frame.NO_LINE : Integer.parseInt(method.group(3));
            return toJavaFrame(method.group(1), method.group(2), line);
        }
        return toNativeFrame(symbol, Kind.NATIVE);
    }

    private static Frame toJavaFrame(String className, String methodName, int line) {
        return new Frame(className.replace('/', '.') + "." + methodName, line, Kind.JAVA);
    }

    private static Frame toNativeFrame(String symbol, Kind kind) {
        return new Frame(stripParameters(COMPILER_SUFFIX.matcher(symbol).replaceAll("")), Frame.NO_LINE, kind);
    }

    private static String truncate(String name) {
        return name.length() > MAX_NAME_LENGTH ? name.substring(0, MAX_NAME_LENGTH) : name;
    }

    /** Removes a trailing offset such as {@code +0x2f}. */
    private static String stripOffset(String symbol) {
        int digitsStart = symbol.length();
        while (digitsStart > 0 && HexFormat.isHexDigit(symbol.charAt(digitsStart - 1))) {
            digitsStart--;
        }
        int offsetStart = digitsStart - OFFSET_PREFIX.length();
        boolean hasOffset = digitsStart < symbol.length() && symbol.startsWith(OFFSET_PREFIX, offsetStart);
        return hasOffset ? symbol.substring(0, offsetStart) : symbol;
    }

    private static String stripParameters(String symbol) {
        String name = symbol.endsWith(") const") ? symbol.substring(0, symbol.lastIndexOf(' ')) : symbol;
        int open = indexOfTrailingParentheses(name);
        boolean hasParameters = open > 0 && name.charAt(open - 1) != ' ' && !name.endsWith("operator()");
        return hasParameters ? name.substring(0, open) : name;
    }

    /** Returns the index of the parenthesis that the last character of {@code text} closes, or -1. */
    private static int indexOfTrailingParentheses(String text) {
        int depth = 0;
        for (int i = text.endsWith(")") ? text.length() - 1 : -1; i >= 0; i--) {
            if (text.charAt(i) == ')') {
                depth++;
            } else if (text.charAt(i) == '(' && --depth == 0) {
                return i;
            }
        }
        return -1;
    }
}
