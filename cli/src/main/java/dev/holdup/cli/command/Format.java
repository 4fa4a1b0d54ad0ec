package dev.holdup.cli.command;

import java.util.List;
import java.util.Locale;

/** The values of {@code --format}, with the file extensions that imply them. */
public enum Format {
    TEXT(".txt"),
    JSON(".json"),
    CSV(".csv"),
    MARKDOWN(".md .markdown"),
    HTML(".html .htm"),
    COLLAPSED(".collapsed .folded .txt"),
    PPROF(".pprof .pb.gz .pb .pprof.gz");

    private final String extensions;

    Format(String extensions) {
        this.extensions = extensions;
    }

    boolean isImpliedBy(String file) {
        return List.of(extensions.split(" ", -1)).stream().anyMatch(file.toLowerCase(Locale.ROOT)::endsWith);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
