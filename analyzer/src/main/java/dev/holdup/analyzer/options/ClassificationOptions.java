package dev.holdup.analyzer.options;

import dev.holdup.analyzer.model.ApplicationPackages;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The user's corrections of what Holdup infers.
 *
 * @param application replaces the inferred packages if it is known
 * @param idleFrames a wait whose stack has a matching frame is idle
 */
public record ClassificationOptions(ApplicationPackages application, List<Pattern> idleFrames) {
    public static final ClassificationOptions DEFAULT =
            new ClassificationOptions(ApplicationPackages.UNKNOWN, List.of());
}
