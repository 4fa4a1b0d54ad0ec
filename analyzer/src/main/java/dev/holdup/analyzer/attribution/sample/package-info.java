/** Step 6: decides whether each sample was working or waiting, and for which lock. */
@NullMarked
package dev.holdup.analyzer.attribution.sample;

import org.jspecify.annotations.NullMarked;
