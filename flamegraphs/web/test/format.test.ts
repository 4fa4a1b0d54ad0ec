import assert from "node:assert/strict";
import { test } from "node:test";
import { formatAmount, formatDuration, formatDurationTick, formatPercent } from "../src/format.ts";

test("a duration changes unit before it would round to 1,000", () => {
  const expected = ["999 ns", "1.0 µs", "100 µs", "1.5 ms", "4,000 s"];
  assert.deepEqual([999, 999.6, 99_960, 1.5e6, 4e12].map(formatDuration), expected);
});

test("an axis tick has no trailing zeros", () => {
  assert.deepEqual([0, 100, 1e6, 2.5e9].map(formatDurationTick), ["0", "100 ns", "1 ms", "2.5 s"]);
});

test("a percentage is 0% or 100% only if it is exact", () => {
  assert.deepEqual([0, 1e-6, 0.1234, 0.99999, 1].map(formatPercent), ["0%", "<0.1%", "12.3%", ">99.9%", "100%"]);
});

test("a count is singular only if it is displayed as 1", () => {
  assert.deepEqual(
    [1.001, 1.5, 1234].map((count) => formatAmount(count, "WAITS")),
    ["1 wait", "1.5 waits", "1,234 waits"],
  );
});
