import type { Axis } from "d3-axis";
import { create, type Selection } from "d3-selection";
import { getAt } from "../arrays.ts";

export type Svg = Selection<SVGSVGElement, undefined, null, undefined>;

export function createSvg(className: string, width: number, height: number, description: string): Svg {
  return create("svg")
    .attr("class", `chart ${className}`)
    .attr("width", width)
    .attr("height", height)
    .attr("role", "img")
    .attr("aria-label", description);
}

export function addAxis<Domain>(chart: Svg, axis: Axis<Domain>, x: number, y: number): void {
  chart.append("g").attr("class", "axis").attr("transform", `translate(${x},${y})`).call(axis.tickSizeOuter(0));
}

export function addText(chart: Svg, className: string, x: number, y: number, text: string) {
  return chart.append("text").attr("class", className).attr("x", x).attr("y", y).text(text);
}

export function getNode<ElementType extends Element, Datum>(
  selection: Selection<ElementType, Datum, null, undefined>,
): ElementType {
  return getAt(selection.nodes(), 0);
}
