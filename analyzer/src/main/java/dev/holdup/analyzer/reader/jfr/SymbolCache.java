package dev.holdup.analyzer.reader.jfr;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.MethodNames;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.reader.event.CodeSite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Normalizes and interns the names, stacks and code sites that the chunks of a file repeat. It is thread-safe. */
final class SymbolCache {
    /** Far longer than any real name. Truncation keeps a small file from producing a large profile. */
    private static final int MAX_NAME_LENGTH = 4096;

    /** The serial numbers and addresses in the names of hidden classes, proxies and accessors. */
    private static final Pattern GENERATED_SUFFIX = Pattern.compile("[+/.]0x\\p{XDigit}{6}.*|[/.]\\d+$"
            + "|(?<=\\$Proxy|^jdk\\.proxy|Generated(?:Method|Constructor|SerializationConstructor)Accessor)\\d+"
            + "|(?<=CGLIB|ByGuice|\\$MockitoMock|\\$ByteBuddy|\\$HibernateProxy)\\$\\$?\\w+");

    private static final Pattern TEXT_FRAME = Pattern.compile("(.+)\\.([^.:]+)(?::(-?\\d{1,9}))?");
    private static final Map<String, String> PRIMITIVE_NAMES = Map.of(
            "B", "byte", "C", "char", "D", "double", "F", "float", "I", "int", "J", "long", "S", "short", "Z",
            "boolean");

    private final StackTable stacks;
    private final Map<String, String> classNames = new ConcurrentHashMap<>();
    private final Map<CodeSite, CodeSite> codeSites = new ConcurrentHashMap<>();

    private final Map<MethodSymbol.Key, MethodSymbol> methods = new ConcurrentHashMap<>();

    /** The latest cache for async-profiler's chunks, under {@code true}, and for the JDK's. */
    private final Map<Boolean, StackCache> stackCaches = new HashMap<>();

    SymbolCache(StackTable stacks) {
        this.stacks = stacks;
    }

    static String truncate(String name) {
        return name.length() > MAX_NAME_LENGTH ? name.substring(0, MAX_NAME_LENGTH) : name;
    }

    /** Turns {@code com/acme/Journal$$Lambda$7+0x08} into {@code com.acme.Journal$$Lambda}, the same in every run. */
    String normalizeClassName(String recordedName) {
        return classNames.computeIfAbsent(truncate(recordedName), SymbolCache::computeClassName);
    }

    MethodSymbol getMethod(MethodSymbol.Key key) {
        return methods.computeIfAbsent(key, _ -> new MethodSymbol(key, stacks));
    }

    /**
     * Returns the cache for a chunk with these methods, or null if they differ from the previous chunk's. async-profiler
     * renumbers its methods whenever it is restarted, and then filling a cache would be wasted work.
     */
    synchronized @Nullable StackCache findStackCache(
            LongObjectHashMap<StackCache.MethodName> methods, boolean isAsyncProfiler) {
        StackCache cache = stackCaches.get(isAsyncProfiler);
        if (cache != null && cache.tryAddMethods(methods)) {
            return cache;
        }
        stackCaches.put(isAsyncProfiler, new StackCache(methods));
        return null;
    }

    CodeSite internCodeSite(CodeSite site) {
        return codeSites.computeIfAbsent(site, _ -> site);
    }

    /** Attribution locates the call site later. */
    Stack internStack(List<Frame> innermostFirst) {
        return stacks.internStack(innermostFirst, 0);
    }

    /** Parses a stack that has one {@code class.method:line} on each line. */
    Stack parseStack(String text) {
        List<Frame> frames = new ArrayList<>();
        for (String line : text.lines().toList()) {
            Matcher frame = TEXT_FRAME.matcher(truncate(line));
            if (frame.matches()) {
                int lineNumber = frame.group(3) == null ? Frame.NO_LINE : Integer.parseInt(frame.group(3));
                String method = normalizeClassName(frame.group(1)) + "." + frame.group(2);
                frames.add(stacks.internFrame(method, Math.max(Frame.NO_LINE, lineNumber), Frame.Kind.JAVA));
            }
        }
        return internStack(frames);
    }

    private static String computeClassName(String recordedName) {
        String name = recordedName.replace('/', '.');
        if (name.startsWith("[")) {
            int dimensions = name.lastIndexOf('[') + 1;
            String element = name.substring(dimensions);
            return PRIMITIVE_NAMES.getOrDefault(element, element.replaceAll("^L|;$", "")) + "[]".repeat(dimensions);
        }
        // The pattern's look-behinds are slow, and most names cannot match it.
        boolean mayBeGenerated = name.chars().anyMatch(c -> c == '$' || Character.isDigit(c));
        return mayBeGenerated
                ? GENERATED_SUFFIX.matcher(MethodNames.stripLambdaSuffix(name)).replaceAll("")
                : name;
    }
}
