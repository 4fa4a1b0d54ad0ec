import { getAt } from "../arrays.ts";
import type { FlameNode } from "./flame-tree.ts";

/**
 * Encodes `path` as each node's index among its siblings, run-length encoded: `0x57.2.0x10`. Children are sorted by
 * descending weight, so even a deep path gives a short URL.
 */
export function encodeZoom(path: FlameNode[]): string {
  const runs: { index: number; length: number }[] = [];
  path.slice(1).forEach((flameNode, depth) => {
    const index = getAt(path, depth).children.indexOf(flameNode);
    const last = runs.at(-1);
    if (last?.index === index) last.length++;
    else runs.push({ index, length: 1 });
  });
  return runs.map(({ index, length }) => (length === 1 ? `${index}` : `${index}x${length}`)).join(".");
}

/** Returns the path from `root` to the zoomed node, or the longest valid prefix of it. */
export function decodeZoom(root: FlameNode, text: string): FlameNode[] {
  const path = [root];
  for (const [, index, length = "1"] of text.matchAll(/(\d+)(?:x(\d+))?/g)) {
    for (let step = 0; step < Number(length); step++) {
      const child = path.at(-1)?.children[Number(index)];
      if (!child) return path;
      path.push(child);
    }
  }
  return path;
}
