/** The {@code holdup.*} JFR events. Their names and fields are the recording format; the classes are not API. */
@NullMarked
package dev.holdup.probe.event;

import org.jspecify.annotations.NullMarked;
