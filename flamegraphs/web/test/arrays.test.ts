import assert from "node:assert/strict";
import { test } from "node:test";
import { getAt } from "../src/arrays.ts";

test("getAt returns falsy items and rejects an index out of range", () => {
  assert.equal(getAt([0], 0), 0);
  assert.throws(() => getAt([0], -1), new RangeError("Index -1 is outside [0, 1)."));
});
