import assert from "node:assert/strict";
import { test } from "node:test";
import { compareSortKeys, type SortKey } from "../src/sort.ts";

const sortKeys = (keys: SortKey[], reversed: boolean) =>
  keys.toSorted((left, right) => compareSortKeys(left, right, reversed));

test("sorts numbers descending and strings ascending", () => {
  assert.deepEqual(sortKeys([2, 10, 1], false), [10, 2, 1]);
  assert.deepEqual(sortKeys(["b", "C", "a"], false), ["a", "b", "C"]);
});

test("sorts unmeasured values last in both directions", () => {
  assert.deepEqual(sortKeys([null, 0, 1], false), [1, 0, null]);
  assert.deepEqual(sortKeys([null, 1, 0], true), [0, 1, null]);
});
