package dev.holdup.analyzer.model;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The packages of the user's own code.
 *
 * @param names each includes its subpackages. The empty name is the unnamed package.
 */
public record ApplicationPackages(Set<String> names) {
    public static final ApplicationPackages UNKNOWN = new ApplicationPackages(Set.of());

    /** Generated classes have {@code $$} in their names, or are proxies. Compilers generate the accessor methods. */
    private static final Pattern GENERATED_METHOD = Pattern.compile(
            "\\$\\$|\\$(Hibernate|Mockito)?(Proxy|Mock)[$\\d]|\\$ByteBuddy\\$|_(ClientProxy|Subclass)\\.|\\.access\\$|\\.jmh_generated\\.");

    /** Second-level domains under which unrelated projects publish. */
    private static final Set<String> SHARED_DOMAINS =
            Set.of("apache", "eclipse", "github", "gitlab", "google", "jboss", "co", "com", "org", "ac", "gov");

    /** Returns {@code com.acme} for {@code com.acme.shop.Main}, and {@code shop} for {@code shop.web.Main}. */
    public static String getOrganization(String className) {
        List<String> parts = List.of(
                className.substring(0, Math.max(0, className.lastIndexOf('.'))).split("\\.", -1));
        boolean isReversedDomain = parts.size() > 1 && parts.getFirst().length() <= 3;
        int length = !isReversedDomain ? 1 : parts.size() > 2 && SHARED_DOMAINS.contains(parts.get(1)) ? 3 : 2;
        return String.join(".", parts.subList(0, length));
    }

    public boolean isKnown() {
        return !names.isEmpty();
    }

    /** Whether {@code frame} is in these packages and has source code. */
    public boolean contains(Frame frame) {
        if (frame.kind() != Frame.Kind.JAVA) {
            return false;
        }
        String method = frame.method();
        for (String name : names) {
            if (name.isEmpty()
                    ? method.indexOf('.') == method.lastIndexOf('.')
                    : method.startsWith(name) && method.startsWith(".", name.length())) {
                return !isGenerated(frame);
            }
        }
        return false;
    }

    public static boolean isGenerated(Frame frame) {
        return GENERATED_METHOD.matcher(frame.method()).find();
    }

    /** Returns the index of the innermost application frame from {@code startIndex} outwards, or -1. */
    public int findNearestIndex(List<Frame> frames, int startIndex) {
        for (int i = startIndex; i < frames.size(); i++) {
            if (contains(frames.get(i))) {
                return i;
            }
        }
        return -1;
    }

    /** Returns the nearest application frame at or outside the call site. */
    public @Nullable Frame findNearest(Stack stack) {
        int index = findNearestIndex(stack.frames(), stack.callSiteIndex());
        return index < 0 ? null : stack.frames().get(index);
    }
}
