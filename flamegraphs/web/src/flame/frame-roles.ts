import { getAt } from "../arrays.ts";
import type { CallTree } from "./call-tree.ts";

/** The predominant role of a call tree node in the stacks that pass through it. */
export const FrameRole = { Absent: 0, Caller: 1, CallSite: 2, LockImplementation: 3 } as const;

const WAIT_MARKER_ROLES = new Set<string | undefined>(["LOCK", "SPINNING", "PARKED"]);

/** Returns a `FrameRole` per node. A node may have different roles in different rows, so the larger weight decides. */
export function computeFrameRoles(tree: CallTree, rows: number[]): Uint8Array {
  const { ends, leafMarkers, weights } = tree.stacks;
  const nodeCount = tree.parents.length;
  const createSums = () => new Float64Array(nodeCount);
  const [total, inLock, waiting, asCallSite] = [createSums(), createSums(), createSums(), createSums()];
  const addWeight = (column: Float64Array, node: number, weight: number) =>
    (column[node] = getAt(column, node) + weight);
  for (const row of rows) {
    const [end, site, weight] = [getAt(ends, row), getAt(tree.callSites, row), getAt(getAt(weights, 0), row)];
    addWeight(total, end, weight);
    // Summed toward the root, these two cancel at the call site and its callers.
    addWeight(inLock, end, weight);
    addWeight(inLock, site, -weight);
    if (site !== end || WAIT_MARKER_ROLES.has(tree.boxes[getAt(leafMarkers, row)]?.role)) {
      addWeight(waiting, site, weight);
      addWeight(asCallSite, site, weight);
    }
  }
  const frameRoles = new Uint8Array(nodeCount);
  for (let node = nodeCount - 1; node > 0; node--) {
    const parent = getAt(tree.parents, node);
    if (getAt(total, node) === 0) continue;
    addWeight(total, parent, getAt(total, node));
    addWeight(inLock, parent, getAt(inLock, node));
    addWeight(waiting, parent, getAt(waiting, node));
    if (2 * getAt(inLock, node) > getAt(total, node)) frameRoles[node] = FrameRole.LockImplementation;
    else if (2 * getAt(asCallSite, node) > getAt(waiting, node)) frameRoles[node] = FrameRole.CallSite;
    else frameRoles[node] = FrameRole.Caller;
    if (tree.getBox(node).role === "HOLDING") {
      addWeight(asCallSite, parent, getAt(total, node));
      addWeight(waiting, parent, getAt(total, node) - getAt(waiting, node));
    }
  }
  return frameRoles;
}
