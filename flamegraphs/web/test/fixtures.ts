import type { Box, Stacks } from "../src/data.ts";
import { CallTree, NONE } from "../src/flame/call-tree.ts";
import type { FlameNode } from "../src/flame/flame-tree.ts";

export interface StackRow {
  /** Method names, outermost first, separated by semicolons. */
  stack: string;
  weight: number;
  /** The number of innermost frames that implement a lock. Such a stack ends in a lock marker. */
  lockFrameCount?: number;
  thread?: number;
}

export function createCallTree(rows: StackRow[]): CallTree {
  const getPrefixes = (stack: string) => stack.split(";").map((_, depth, names) => names.slice(0, depth + 1));
  // A space sorts before any character of a name, so this is depth-first order.
  const toPath = (names: string[]) => names.join(" ");
  const paths = ["", ...new Set(rows.flatMap(({ stack }) => getPrefixes(stack).map(toPath)))].sort();
  const names = [...new Set(rows.flatMap(({ stack }) => stack.split(";")))];
  const boxes: Box[] = [
    ...names.map((name) => ({ name, role: "JAVA" }) as const),
    { name: "[waiting for lock]", role: "LOCK" },
  ];
  const stacks: Stacks = {
    nodeBoxes: paths.map((path) => names.indexOf(path.slice(path.lastIndexOf(" ") + 1))),
    parentOffsets: paths.map((path, node) => node - paths.indexOf(toPath(path.split(" ").slice(0, -1)))),
    prunedNodes: 0,
    ends: rows.map(({ stack }) => paths.indexOf(toPath(stack.split(";")))),
    siteOffsets: rows.map(({ stack, lockFrameCount = 0 }) => {
      const frames = stack.split(";");
      return paths.indexOf(toPath(frames)) - paths.indexOf(toPath(frames.slice(0, frames.length - lockFrameCount)));
    }),
    leafMarkers: rows.map(({ lockFrameCount }) => (lockFrameCount ? names.length : NONE)),
    threads: rows.map(({ thread = 0 }) => thread),
    locks: rows.map(({ lockFrameCount }) => (lockFrameCount ? 0 : NONE)),
    weights: [rows.map(({ weight }) => weight)],
  };
  return new CallTree(stacks, boxes);
}

/** Formats a subtree as `name=weight(child, child)`. */
export function formatTree({ box, weights, children }: FlameNode): string {
  return `${box.name}=${weights.join()}${children.length > 0 ? `(${children.map(formatTree).join(", ")})` : ""}`;
}
