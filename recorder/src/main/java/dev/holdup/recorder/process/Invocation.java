package dev.holdup.recorder.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The state in which the caller started {@code bin/holdup}, before the shell and the JVM changed it.
 *
 * <p>The launcher writes it as NUL-terminated fields: its own path, the open descriptors, the signal lines of
 * {@code /proc/self/status}, the argument count, the arguments, and the environment. That is in Base64, split over the
 * variables {@code holdup_state_0}, {@code holdup_state_1} and so on, because Linux limits each to 128 KiB.
 *
 * @param arguments Holdup's own arguments, decoded by {@link NativeStrings}, as is {@code environment}
 */
public record Invocation(
        String launcherPath,
        Set<Integer> descriptors,
        long ignoredSignalMask,
        long blockedSignalMask,
        List<String> arguments,
        Map<String, String> environment) {
    private static final String VARIABLE_PREFIX = "holdup_state_";
    private static final int HEADER_FIELD_COUNT = 4;

    /** Empty for a command that starts no process; the launcher does not describe those. */
    public static Optional<Invocation> findCurrent() {
        StringBuilder encoded = new StringBuilder();
        for (int index = 0; System.getenv(VARIABLE_PREFIX + index) != null; index++) {
            encoded.append(System.getenv(VARIABLE_PREFIX + index));
        }
        return encoded.isEmpty()
                ? Optional.empty()
                : Optional.of(parse(Base64.getDecoder().decode(encoded.toString())));
    }

    public static Invocation getCurrent() {
        return findCurrent().orElseThrow(() -> new IllegalStateException("Holdup was not started by bin/holdup"));
    }

    public static int getUserId() {
        return LibC.call("geteuid");
    }

    private static Invocation parse(byte[] state) {
        List<String> fields = Arrays.stream(new String(state, ISO_8859_1).split("\0", -1))
                .map(field -> NativeStrings.decode(field.getBytes(ISO_8859_1)))
                .toList();
        int argumentsEnd = HEADER_FIELD_COUNT + Integer.parseInt(fields.get(3));
        Map<String, String> environment = new LinkedHashMap<>();
        for (String entry : fields.subList(argumentsEnd, fields.size())) {
            String[] nameAndValue = entry.split("=", 2);
            if (nameAndValue.length == 2) {
                environment.putIfAbsent(nameAndValue[0], nameAndValue[1]);
            }
        }
        return new Invocation(
                fields.get(0),
                Pattern.compile("\\d+")
                        .matcher(fields.get(1))
                        .results()
                        .map(number -> Integer.valueOf(number.group()))
                        .collect(toUnmodifiableSet()),
                parseMask("SigIgn", fields.get(2)),
                parseMask("SigBlk", fields.get(2)),
                fields.subList(HEADER_FIELD_COUNT, argumentsEnd),
                Collections.unmodifiableMap(environment));
    }

    private static long parseMask(String key, String status) {
        Matcher line = Pattern.compile(key + ":\\s*(\\p{XDigit}{16})").matcher(status);
        return line.find() ? Long.parseUnsignedLong(line.group(1), 16) : 0;
    }

    boolean ignoresSignal(int number) {
        return (ignoredSignalMask & Signal.toMask(number)) != 0;
    }

    /** Closes Holdup's copies of the descriptors above 2, so that a reader sees EOF when the command closes its own. */
    public void closeExtraDescriptors() {
        descriptors.stream().filter(descriptor -> descriptor > 2).forEach(descriptor -> LibC.call("close", descriptor));
    }
}
