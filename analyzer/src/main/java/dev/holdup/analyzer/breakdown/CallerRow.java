package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import org.jspecify.annotations.Nullable;

/**
 * One node of a caller tree, in depth-first order. It calls the nearest preceding row of {@code depth - 1}.
 *
 * @param lock the root of the tree
 * @param frame null for the root, at depth 0
 * @param weight the waiting through this node, in the breakdown's {@link RankingBasis}
 * @param isOnlyCaller whether all of its callee's waiting passes through this node
 * @param isLastCaller whether no other caller of its callee follows
 */
public record CallerRow(
        int depth, Lock lock, @Nullable Frame frame, double weight, boolean isOnlyCaller, boolean isLastCaller) {}
