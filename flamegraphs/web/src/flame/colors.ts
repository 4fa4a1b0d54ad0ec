import { getAt } from "../arrays.ts";
import type { FlameNode, FlameTree } from "./flame-tree.ts";
import { FrameRole } from "./frame-roles.ts";

/** The legend label of each color category, in legend order. The colors are in `styles/colors.css`. */
const LEGEND_LABELS = {
  java: "Java",
  jdk: "JDK",
  native: "Native",
  kernel: "Kernel",
  unresolved: "Unknown",
  site: "Call site",
  machinery: "Lock machinery",
  lock: "Waiting",
  spinning: "Spinning",
  parked: "Parked",
  holding: "Holding",
  state: "Holder's state",
};

export function getColorCategory({ frameRoles }: FlameTree, { box, node }: Pick<FlameNode, "box" | "node">): string {
  if (frameRoles[node] === FrameRole.LockImplementation) return "machinery";
  if (frameRoles[node] === FrameRole.CallSite && box.role !== "HOLDING" && box.role !== "UNRESOLVED") return "site";
  return box.role === "JAVA" && /^(java|javax|jdk|sun)[./]/.test(box.name) ? "jdk" : box.role.toLowerCase();
}

/** Call sites and markers are never folded. */
export function isAlwaysVisible(flameTree: FlameTree, flameNode: FlameNode): boolean {
  return !["java", "jdk", "native", "kernel", "unresolved", "machinery"].includes(
    getColorCategory(flameTree, flameNode),
  );
}

/** Returns the color categories that `flameTrees` use, with their labels. */
export function getLegendEntries(flameTrees: FlameTree[]): [string, string][] {
  const usedCategories = new Set<string | undefined>();
  for (const flameTree of flameTrees) {
    const { tree, frameRoles, rows } = flameTree;
    const visitedRoleBits = new Uint8Array(tree.boxes.length);
    frameRoles.forEach((frameRole, node) => {
      const box = getAt(tree.stacks.nodeBoxes, node);
      if (frameRole === FrameRole.Absent || getAt(visitedRoleBits, box) & (1 << frameRole)) return;
      visitedRoleBits[box] = getAt(visitedRoleBits, box) | (1 << frameRole);
      usedCategories.add(getColorCategory(flameTree, { box: tree.getBox(node), node }));
    });
    for (const marker of new Set(rows.map((row) => getAt(tree.stacks.leafMarkers, row))))
      usedCategories.add(tree.boxes[marker]?.role.toLowerCase());
  }
  return Object.entries(LEGEND_LABELS).filter(([category]) => usedCategories.has(category));
}
