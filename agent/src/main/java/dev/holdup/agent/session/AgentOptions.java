package dev.holdup.agent.session;

import dev.holdup.agent.spool.ByteSizes;
import dev.holdup.agent.spool.Spool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code -javaagent:holdup-agent.jar=}.
 *
 * @param file where an agent that was given by hand saves its recording
 * @param keep how much of the past to keep, in always-on mode
 * @param spool the CLI's spool; it comes last, because a path may hold commas
 * @param children from the CLI: pass the agent on to the JVMs that this one starts
 * @param save from the CLI: hand over what a running recording has, instead of starting one
 */
record AgentOptions(
        Path file,
        @Nullable Duration duration,
        @Nullable Duration keep,
        long maxBytes,
        @Nullable Path spool,
        boolean children,
        boolean save) {
    private static final String SPOOL = "spool=";

    static AgentOptions parse(String text) {
        int spoolAt = text.indexOf(SPOOL);
        Path spool = spoolAt < 0 ? null : Path.of(text.substring(spoolAt + SPOOL.length()));
        String file = "holdup-%p.jfr";
        Duration duration = null;
        Duration keep = null;
        long maxBytes = Spool.DEFAULT_MAX_BYTES;
        boolean children = false;
        boolean save = false;
        for (String option : (spoolAt < 0 ? text : text.substring(0, spoolAt)).split(",", -1)) {
            String[] parts = option.split("=", 2);
            String value = parts.length > 1 ? parts[1] : "";
            switch (parts[0]) {
                case "" -> {}
                case "file" -> file = value;
                case "duration" -> duration = duration(value);
                case "keep" -> keep = duration(value);
                case "maxsize" -> maxBytes = ByteSizes.parseMaxSize(value);
                case "children" -> children = true;
                case "save" -> save = true;
                default ->
                    throw new IllegalArgumentException(
                            "unknown option '" + parts[0] + "'; the agent takes file, duration, keep and maxsize");
            }
        }
        Path path =
                Path.of(file.replace("%p", Long.toString(ProcessHandle.current().pid())));
        return new AgentOptions(path.toAbsolutePath(), duration, keep, maxBytes, spool, children, save);
    }

    private static Duration duration(String text) {
        Matcher time = Pattern.compile("([1-9]\\d{0,5})(ms|s|m|h)").matcher(text);
        if (!time.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a duration; write 30s, 10m or 1h");
        }
        long count = Long.parseLong(time.group(1));
        return switch (time.group(2)) {
            case "ms" -> Duration.ofMillis(count);
            case "s" -> Duration.ofSeconds(count);
            case "m" -> Duration.ofMinutes(count);
            default -> Duration.ofHours(count);
        };
    }
}
