/** Reads meaning from bytecode: which loops wait, and which field a lock comes from. It changes nothing. It runs while classes load, so it links no lambdas, which could need the very class that is loading. */
@NullMarked
package dev.holdup.agent.bytecode;

import org.jspecify.annotations.NullMarked;
