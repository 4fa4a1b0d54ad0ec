/** Step 7: each source of {@link HolderEvidence} charges wait time to holders, in the lock's {@link BlameAccount}. */
@NullMarked
package dev.holdup.analyzer.attribution.blame;

import org.jspecify.annotations.NullMarked;
