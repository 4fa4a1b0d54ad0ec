import { bisectLeft, cumsum, group, range } from "d3-array";
import { getAt } from "../arrays.ts";
import type { Box } from "../data.ts";
import { type CallTree, NONE } from "./call-tree.ts";
import { computeFrameRoles } from "./frame-roles.ts";

type NodeLabel = Box | { name: string; role: "ROOT" | "THREAD" };

/** A node of a flame graph. Its children are computed lazily, so the cost is proportional to what is rendered. */
export class FlameNode {
  readonly box: NodeLabel;
  /** The index of a call tree node that this one represents, or `NONE` for the root, a thread or a leaf marker. */
  readonly node: number;
  readonly weights: number[];
  private readonly createChildren: () => FlameNode[];
  private cachedChildren?: FlameNode[];

  constructor(box: NodeLabel, node: number, weights: number[], createChildren: () => FlameNode[] = () => []) {
    this.box = box;
    this.node = node;
    this.weights = weights;
    this.createChildren = createChildren;
  }

  /** Sorted by descending weight. */
  get children(): FlameNode[] {
    this.cachedChildren ??= this.createChildren().sort(
      (left, right) => getAt(right.weights, 0) - getAt(left.weights, 0),
    );
    return this.cachedChildren;
  }
}

export interface FlameTreeOptions {
  /** Keeps only the rows of the lock with this index. */
  lock?: number;
  /** Starts from the innermost frames, with their callers as children. */
  inverted?: boolean;
  /** Ends each stack at its call site. */
  hideLockFrames?: boolean;
  /** The thread names, to group by thread. */
  threads?: string[];
}

/** The rows of a call tree, filtered and merged into a tree of `FlameNode`s. */
export class FlameTree {
  readonly tree: CallTree;
  readonly root: FlameNode;
  readonly rows: number[];
  readonly frameRoles: Uint8Array;
  private readonly threads: string[] | undefined;
  /** The innermost node of each row. */
  private readonly leaves: number[];

  constructor(tree: CallTree, { lock, inverted, hideLockFrames, threads }: FlameTreeOptions) {
    const { stacks } = tree;
    this.tree = tree;
    this.threads = threads;
    this.leaves = hideLockFrames ? tree.callSites : stacks.ends;
    this.rows = range(this.leaves.length).filter((row) => lock === undefined || stacks.locks[row] === lock);
    this.frameRoles = computeFrameRoles(tree, this.rows);
    const createNodes = (rows: number[]) => (inverted ? this.createInvertedNodes(rows) : this.createCalleeNodes(rows));
    const createThreadNodes = (names: string[]) =>
      groupIntoNodes(this.rows, stacks.threads, (thread, rows) => {
        const box = { name: getAt(names, thread), role: "THREAD" } as const;
        return new FlameNode(box, NONE, this.sumWeights(rows), () => createNodes(rows));
      });
    this.root = new FlameNode({ name: "all", role: "ROOT" }, NONE, this.sumWeights(this.rows), () =>
      threads ? createThreadNodes(threads) : createNodes(this.rows),
    );
  }

  /** Sums the rows that pass through a node whose name `matches`, including nodes too narrow to be rendered. */
  sumMatchingWeights(matches: (name: string) => boolean): number[] {
    const { stacks, boxes, parents } = this.tree;
    const boxMatches = boxes.map((box) => matches(box.name));
    const threadMatches = this.threads?.map(matches) ?? [];
    const pathMatches = new Uint8Array(parents.length);
    for (let node = 1; node < pathMatches.length; node++) {
      pathMatches[node] = getAt(pathMatches, getAt(parents, node)) | Number(boxMatches[getAt(stacks.nodeBoxes, node)]);
    }
    return this.sumWeights(
      this.rows.filter(
        (row) =>
          pathMatches[getAt(this.leaves, row)] === 1 ||
          boxMatches[getAt(stacks.leafMarkers, row)] === true ||
          threadMatches[getAt(stacks.threads, row)] === true,
      ),
    );
  }

  /** Sorted by leaf, the rows of a subtree are a contiguous range, so its weight is a difference of prefix sums. */
  private createCalleeNodes(unsortedRows: number[]): FlameNode[] {
    const { stacks, subtreeEnds } = this.tree;
    const rows = unsortedRows.toSorted((left, right) => getAt(this.leaves, left) - getAt(this.leaves, right));
    const leaves = rows.map((row) => getAt(this.leaves, row));
    const prefixSums = stacks.weights.map((column) => cumsum(rows, (row: number) => getAt(column, row)));
    const createChildren = (node: number, from: number, to: number): FlameNode[] => {
      let next = bisectLeft(leaves, node + 1, from, to);
      const children = groupIntoNodes(rows.slice(from, next), stacks.leafMarkers, (marker, markerRows) =>
        this.createMarkerNode(marker, markerRows),
      );
      for (let child = node + 1; next < to; child = getAt(subtreeEnds, child)) {
        const [start, end] = [next, bisectLeft(leaves, getAt(subtreeEnds, child), next, to)];
        if (start < end) {
          const weights = prefixSums.map((sums) => getAt(sums, end - 1) - (sums[start - 1] ?? 0));
          children.push(
            new FlameNode(this.tree.getBox(child), child, weights, () => createChildren(child, start, end)),
          );
        }
        next = end;
      }
      return children;
    };
    return createChildren(0, 0, rows.length);
  }

  private createInvertedNodes(rows: number[]): FlameNode[] {
    const { leafMarkers } = this.tree.stacks;
    const createLeafNodes = (leafRows: number[]) => {
      const leaves = leafRows.map((row) => getAt(this.leaves, row));
      return this.createCallerNodes(leafRows, leaves);
    };
    const markerNodes = groupIntoNodes(rows, leafMarkers, (marker, markerRows) =>
      this.createMarkerNode(marker, markerRows, () => createLeafNodes(markerRows)),
    );
    return markerNodes.concat(createLeafNodes(rows.filter((row) => leafMarkers[row] === NONE)));
  }

  /** Groups `rows` by the frame of their current node, which is the corresponding element of `nodes`. */
  private createCallerNodes(rows: number[], nodes: number[]): FlameNode[] {
    const { stacks, parents } = this.tree;
    const boxes = nodes.map((node) => getAt(stacks.nodeBoxes, node));
    return groupIntoNodes(range(rows.length), boxes, (_, indexes) => {
      const groupRows = indexes.map((index) => getAt(rows, index));
      const node = getAt(nodes, getAt(indexes, 0));
      const getParents = () => indexes.map((index) => getAt(parents, getAt(nodes, index)));
      return new FlameNode(this.tree.getBox(node), node, this.sumWeights(groupRows), () =>
        this.createCallerNodes(groupRows, getParents()),
      );
    });
  }

  /** A leaf marker follows the innermost frame of a stack, and names its lock or state. */
  private createMarkerNode(box: number, rows: number[], createChildren?: () => FlameNode[]): FlameNode {
    return new FlameNode(getAt(this.tree.boxes, box), NONE, this.sumWeights(rows), createChildren);
  }

  private sumWeights(rows: number[]): number[] {
    return this.tree.stacks.weights.map((column) => rows.reduce((sum, row) => sum + getAt(column, row), 0));
  }
}

/** Creates one node per distinct `keys[index]` among `indexes`, except for `NONE`. */
function groupIntoNodes(
  indexes: number[],
  keys: number[],
  createNode: (key: number, indexes: number[]) => FlameNode,
): FlameNode[] {
  const groups = group(indexes, (index) => getAt(keys, index));
  groups.delete(NONE);
  return Array.from(groups, ([key, groupIndexes]) => createNode(key, groupIndexes));
}
