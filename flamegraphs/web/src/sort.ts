export type SortKey = number | string | null;

/** Orders numbers descending and strings ascending, or the opposite if `reversed`. Null is always last. */
export function compareSortKeys(left: SortKey, right: SortKey, reversed: boolean): number {
  if (left === null || right === null) return Number(left === null) - Number(right === null);
  const order = typeof left === "string" ? left.localeCompare(String(right), "en") : Number(right) - left;
  return reversed ? -order : order;
}
