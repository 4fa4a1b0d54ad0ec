/**
 * The JFR file format. It has no lock concepts.
 *
 * <p>A {@link JfrFile} is a list of {@link Chunk}s. Each has its own {@link ChunkHeader}, {@link Metadata} and {@link
 * ConstantPools}, so chunks can be decoded on different threads. An {@link EventScanner} decodes the subscribed event
 * types through a small buffer, and allocates no object per event. Every format violation is a {@link
 * MalformedChunkException}. A {@link ChunkRewriter} copies a chunk with only some of its event types.
 *
 * <p>The agent uses this package inside the recorded JVM. Only {@link ConstantPools} and {@link EventScanner}, which the
 * agent does not load, may depend on a library.
 */
@NullMarked
package dev.holdup.jfr;

import org.jspecify.annotations.NullMarked;
