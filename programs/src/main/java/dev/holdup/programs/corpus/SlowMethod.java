package dev.holdup.programs.corpus;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks the method that the first finding must name when its workload runs in the mode {@code planted}. */
@Retention(RetentionPolicy.RUNTIME)
public @interface SlowMethod {}
