import assert from "node:assert/strict";
import { test } from "node:test";
import { range } from "d3-array";
import { type FlameNode, FlameTree } from "../src/flame/flame-tree.ts";
import { getFittedLabel, getLabel } from "../src/flame/label.ts";
import { type Cell, computeLayout, getPathTo } from "../src/flame/layout.ts";
import { decodeZoom } from "../src/flame/zoom.ts";
import { createCallTree, type StackRow } from "./fixtures.ts";

function createLayout(rows: StackRow[], { zoom = "", widthPixels = 1000, visibleName = "" } = {}) {
  const zoomPath = decodeZoom(new FlameTree(createCallTree(rows), {}).root, zoom);
  const isFoldable = (node: FlameNode) => node.box.name !== visibleName;
  return computeLayout({ zoomPath, column: 0, widthPixels, isFoldable });
}

const listCells = (cell: Cell): Cell[] => [cell, ...cell.children.flatMap(listCells)];
const deepStack = range(12)
  .map((depth) => `f${depth}`)
  .join(";");

test("folds a long chain, but not its ends", () => {
  const { root, rowCount } = createLayout([{ stack: deepStack, weight: 1 }]);
  const cells = listCells(root);
  assert.deepEqual(cells.map(getLabel), ["all", "⋯ 9 frames", "f9", "f10", "f11"]);
  assert.equal(rowCount, 5);
  assert.deepEqual(
    cells.map((cell) => getPathTo(cell).length),
    [1, 10, 11, 12, 13],
  );
});

test("does not fold a chain that a visible node splits into short parts", () => {
  assert.equal(createLayout([{ stack: deepStack, weight: 1 }], { visibleName: "f5" }).rowCount, 13);
});

test("omits narrow cells until they are zoomed", () => {
  const rows = [
    { stack: "wide", weight: 9999 },
    { stack: "narrow", weight: 1 },
  ];
  assert.deepEqual(listCells(createLayout(rows).root).map(getLabel), ["all", "wide"]);
  assert.equal(createLayout(rows).minCellPixels, 2);

  const { root, zoomed, minCellPixels } = createLayout(rows, { zoom: "1" });
  assert.deepEqual([getLabel(zoomed), root.value, root.isAncestor, minCellPixels], ["narrow", 1, true, 0]);
});

test("raises the minimum width to stay within the cell limit", () => {
  const rows = range(1, 1001).map((weight) => ({ stack: `f${weight}`, weight }));
  const { root, minCellPixels } = createLayout(rows, { widthPixels: 10_000 });
  assert.ok(root.children.length > 300 && root.children.length < 600, `${root.children.length} cells`);
  assert.ok(minCellPixels > 2);
});

test("a Java label drops its package, and in a narrow cell its class", () => {
  const cells = createLayout([{ stack: "com.acme.Journal.append", weight: 1 }]).root.children;
  assert.deepEqual(
    cells.map((cell) => getFittedLabel(cell, 200)),
    ["Journal.append"],
  );
  assert.deepEqual(
    cells.map((cell) => getFittedLabel(cell, 60)),
    [".append"],
  );
});
