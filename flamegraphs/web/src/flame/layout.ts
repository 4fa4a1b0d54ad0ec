import { getAt } from "../arrays.ts";
import type { FlameNode } from "./flame-tree.ts";

/** Each cell is four DOM elements, and more cells would make zooming slow. */
const MAX_CELLS = 600;
const MIN_CELL_PIXELS = 2;
/** Folding fewer frames saves too little height to justify a click. */
const MIN_FOLD_LENGTH = 6;
/** The number of frames that stay visible at the end of a fold, including the frame that ends it. */
const CONTEXT_FRAMES = 3;

/** A rendered rectangle, in the form that d3-flame-graph reads. */
export interface Cell {
  flameNode: FlameNode;
  /** The nodes that this cell represents; more than one if it is a fold. */
  nodes: FlameNode[];
  parent: Cell | null;
  children: Cell[];
  value: number;
  /** An ancestor of the zoomed node, which is rendered at the same width. */
  isAncestor: boolean;
}

export interface LayoutOptions {
  /** The path from the root to the zoomed node. */
  zoomPath: FlameNode[];
  column: number;
  widthPixels: number;
  /** Whether `flameNode` may be hidden in a fold. */
  isFoldable: (flameNode: FlameNode) => boolean;
}

export interface Layout {
  root: Cell;
  zoomed: Cell;
  rowCount: number;
  /** Cells narrower than this were omitted; 0 if none was. */
  minCellPixels: number;
}

/** Lays out the zoomed subtree, raising the minimum cell width until the cell count is within the limit. */
export function computeLayout(options: LayoutOptions): Layout {
  for (let minCellPixels = MIN_CELL_PIXELS; ; minCellPixels = Math.ceil(1.4 * minCellPixels)) {
    const layout = tryLayout(options, minCellPixels, minCellPixels < options.widthPixels / 2 ? MAX_CELLS : Infinity);
    if (layout) return layout;
  }
}

export function isFold(cell: Cell): boolean {
  return cell.nodes.length > 1;
}

export function getPathTo(cell: Cell): FlameNode[] {
  const groups: FlameNode[][] = [];
  for (let next: Cell | null = cell; next; next = next.parent) groups.push(next.nodes);
  return groups.reverse().flat();
}

function tryLayout(
  { zoomPath, column, widthPixels, isFoldable }: LayoutOptions,
  minCellPixels: number,
  maxCells: number,
): Layout | null {
  const getWeight = (flameNode: FlameNode) => getAt(flameNode.weights, column);
  const target = getAt(zoomPath, zoomPath.length - 1);
  const minWeight = (getWeight(target) * minCellPixels) / widthPixels;
  const cells: Cell[] = [];
  let rowCount = 0;
  let anyOmitted = false as boolean;

  const addChain = (flameNodes: FlameNode[], parent: Cell | null, isAncestor: boolean): Cell | null =>
    groupIntoCells(flameNodes, isFoldable).reduce((last, nodes) => {
      const flameNode = getAt(nodes, 0);
      const cell = {
        flameNode,
        nodes,
        parent: last,
        children: [],
        value: getWeight(isAncestor ? target : flameNode),
        isAncestor,
      };
      last?.children.push(cell);
      cells.push(cell);
      return cell;
    }, parent);

  const addSubtree = (first: FlameNode, parent: Cell | null, depth: number): void => {
    const initialCellCount = cells.length;
    const flameNodes = getSingleChildChain(first);
    const last = addChain(flameNodes, parent, false);
    const childDepth = depth + cells.length - initialCellCount;
    rowCount = Math.max(rowCount, childDepth);
    for (const child of getAt(flameNodes, flameNodes.length - 1).children) {
      if (cells.length > maxCells) return;
      if (getWeight(child) >= minWeight) addSubtree(child, last, childDepth);
      else anyOmitted ||= getWeight(child) > 0;
    }
  };

  const caller = addChain(zoomPath.slice(0, -1), null, true);
  const depth = cells.length;
  addSubtree(target, caller, depth);
  if (cells.length > maxCells) return null;
  return {
    root: getAt(cells, 0),
    zoomed: getAt(cells, depth),
    rowCount,
    minCellPixels: anyOmitted ? minCellPixels : 0,
  };
}

/** Returns `first` and the descendants that each have all of its weight. */
function getSingleChildChain(first: FlameNode): FlameNode[] {
  const nodes = [first];
  let [child, sibling] = first.children;
  while (child && !sibling && getAt(child.weights, 0) >= (1 - 1e-9) * getAt(first.weights, 0)) {
    nodes.push(child);
    [child, sibling] = child.children;
  }
  return nodes;
}

/** Groups `flameNodes` into cells: one per node, except that a long sequence of foldable nodes shares one. */
function groupIntoCells(flameNodes: FlameNode[], isFoldable: (flameNode: FlameNode) => boolean): FlameNode[][] {
  const groups: FlameNode[][] = [];
  let foldable: FlameNode[] = [];
  flameNodes.forEach((flameNode, index) => {
    if (index > 0 && index < flameNodes.length - 1 && isFoldable(flameNode)) {
      foldable.push(flameNode);
      return;
    }
    const hiddenCount = foldable.length - (CONTEXT_FRAMES - 1);
    if (hiddenCount >= MIN_FOLD_LENGTH) groups.push(foldable.splice(0, hiddenCount));
    groups.push(...[...foldable, flameNode].map((visible) => [visible]));
    foldable = [];
  });
  return groups;
}
