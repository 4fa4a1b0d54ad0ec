import { formatCount } from "../format.ts";
import { type Cell, isFold } from "./layout.ts";

/** An upper estimate of the character width. Measuring each label would slow down zooming. */
const CHARACTER_PIXELS = 6.3;
const PACKAGE_PREFIX = /^(?:[a-z_][a-z\d_]*[./])+(?=.+\.)/;
const CLASS_PREFIX = /^.*(?=\.[^.]+$)/;
const VERB_PREFIX = /^\[(?:waiting for|spinning on|parked on|holding) /;

/** Omits the package of a Java method, which would fill most cells. The tooltip shows it. */
export function getLabel(cell: Cell): string {
  const { box } = cell.flameNode;
  if (isFold(cell)) return `⋯ ${formatCount(cell.nodes.length, "frame")}`;
  return box.role === "JAVA" ? box.name.replace(PACKAGE_PREFIX, "") : box.name;
}

/** Shortens a label that exceeds `widthPixels`: a method drops its class, and a marker its verb. */
export function getFittedLabel(cell: Cell, widthPixels: number): string {
  const label = getLabel(cell);
  if (isFold(cell) || label.length * CHARACTER_PIXELS < widthPixels - 10) return label;
  return cell.flameNode.box.role === "JAVA" ? label.replace(CLASS_PREFIX, "") : label.replace(VERB_PREFIX, "[");
}
