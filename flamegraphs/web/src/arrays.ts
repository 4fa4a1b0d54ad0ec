/** Returns `items[index]`, for an index that must be in range. */
export function getAt<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`Index ${index} is outside [0, ${items.length}).`);
  return item;
}
