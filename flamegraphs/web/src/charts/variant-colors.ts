import { getAt } from "../arrays.ts";

const COLORS = ["base", "patched", "third", "fourth", "fifth", "sixth"];

/** Returns the color category of a variant, which is the same in every chart. */
export function getVariantColor({ variantIndex }: { variantIndex: number }): string {
  return getAt(COLORS, variantIndex % COLORS.length);
}
