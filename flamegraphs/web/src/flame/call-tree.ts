import { getAt } from "../arrays.ts";
import type { Box, Stacks } from "../data.ts";

export const NONE = -1;

/** A graph's call tree, with the indexes that rendering and searching need. */
export class CallTree {
  readonly stacks: Stacks;
  readonly boxes: Box[];
  readonly parents: Int32Array;
  /** The subtree of `node` is the index range `[node, subtreeEnds[node])`. */
  readonly subtreeEnds: Int32Array;
  /** The call site node of each row. */
  readonly callSites: number[];

  constructor(stacks: Stacks, boxes: Box[]) {
    this.stacks = stacks;
    this.boxes = boxes;
    const nodeCount = stacks.nodeBoxes.length;
    this.parents = new Int32Array(nodeCount);
    this.subtreeEnds = new Int32Array(nodeCount);
    for (let node = nodeCount - 1; node >= 0; node--) {
      const parent = node - getAt(stacks.parentOffsets, node);
      this.parents[node] = parent;
      this.subtreeEnds[node] ||= node + 1;
      this.subtreeEnds[parent] ||= getAt(this.subtreeEnds, node);
    }
    this.callSites = stacks.ends.map((end, row) => end - getAt(stacks.siteOffsets, row));
  }

  getBox(node: number): Box {
    return getAt(this.boxes, getAt(this.stacks.nodeBoxes, node));
  }
}
