import assert from "node:assert/strict";
import { test } from "node:test";
import { getColorCategory, getLegendEntries } from "../src/flame/colors.ts";
import { FlameTree } from "../src/flame/flame-tree.ts";
import { decodeZoom, encodeZoom } from "../src/flame/zoom.ts";
import { createCallTree, formatTree } from "./fixtures.ts";

const tree = createCallTree([
  { stack: "main;read", weight: 2, thread: 1 },
  { stack: "main;write;lock", weight: 5, lockFrameCount: 1 },
  { stack: "main;write;read", weight: 1 },
]);

test("merges common prefixes and sorts children by descending weight", () => {
  assert.equal(
    formatTree(new FlameTree(tree, {}).root),
    "all=8(main=8(write=6(lock=5([waiting for lock]=5), read=1), read=2))",
  );
});

test("an inverted tree merges stacks by their innermost frames", () => {
  assert.equal(
    formatTree(new FlameTree(tree, { inverted: true }).root),
    "all=8([waiting for lock]=5(lock=5(write=5(main=5))), read=3(main=2, write=1(main=1)))",
  );
});

test("filters by lock and ends stacks at the call site", () => {
  assert.equal(
    formatTree(new FlameTree(tree, { lock: 0, hideLockFrames: true }).root),
    "all=5(main=5(write=5([waiting for lock]=5)))",
  );
});

test("groups by thread", () => {
  const { root } = new FlameTree(tree, { threads: ["writer", "reader"] });
  assert.equal(root.children.map(formatTree).at(-1), "reader=2(main=2(read=2))");
});

test("counts a row once if several of its frames match a search", () => {
  const flameTree = new FlameTree(tree, {});
  assert.deepEqual(
    flameTree.sumMatchingWeights((name) => /read|write/.test(name)),
    [8],
  );
  assert.deepEqual(
    flameTree.sumMatchingWeights((name) => name.startsWith("[waiting")),
    [5],
  );
});

test("colors callers, call sites, lock frames and markers differently", () => {
  const flameTree = new FlameTree(tree, {});
  const categories = decodeZoom(flameTree.root, "0x4").map((node) => getColorCategory(flameTree, node));
  assert.deepEqual(categories, ["root", "java", "site", "machinery", "lock"]);
  assert.deepEqual(
    getLegendEntries([flameTree]).map(([category]) => category),
    categories.slice(1),
  );
});

test("a zoom path survives encoding, and an invalid one is truncated", () => {
  const { root } = new FlameTree(tree, {});
  const getNames = (text: string) => decodeZoom(root, text).map(({ box }) => box.name);
  assert.deepEqual(getNames("0x2.1"), ["all", "main", "write", "read"]);
  assert.equal(encodeZoom(decodeZoom(root, "0.0.1")), "0x2.1");
  assert.deepEqual(getNames("0.9.0"), ["all", "main"]);
});
