package dev.holdup.analyzer.model;

/** A limitation of a profile, as data. The {@code report} package has the wording. */
public sealed interface Warning permits RecordingWarning, InputWarning, FilterWarning {
    /** The stable identifier in JSON, such as {@code data-loss}. */
    String code();
}
