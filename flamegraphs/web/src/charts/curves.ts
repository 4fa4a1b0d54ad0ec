import { max } from "d3-array";
import { axisBottom, axisLeft } from "d3-axis";
import { scaleLinear, scalePoint } from "d3-scale";
import { line, symbol, symbolsFill } from "d3-shape";
import { getAt } from "../arrays.ts";
import type { Curve } from "../data.ts";
import { createElement } from "../dom.ts";
import { formatCompact } from "../format.ts";
import { attachTooltip } from "../tooltip.ts";
import { addAxis, addText, createSvg, getNode } from "./svg.ts";
import { getVariantColor } from "./variant-colors.ts";

const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [300, 26, 42, 48, 12];

/** Plots each variant's median throughput per step, with a dot per run. Curves differ in shape, and variants in color. */
export function createCurveChart(curves: Curve[], width: number): Element[] {
  const { axis, unit } = getAt(curves, 0);
  const steps = curves.flatMap((curve) => curve.steps);
  const x = scalePoint(new Set(steps.map((step) => step.at)), [LEFT, width - RIGHT]).padding(0.3);
  const maxValue = max(steps, (step) => max(step.runs.runs, (run) => run.value)) ?? 1;
  const y = scaleLinear([0, maxValue], [HEIGHT - BOTTOM, TOP]).nice(5);

  const chart = createSvg("curves", width, HEIGHT, `${unit} against ${axis}`);
  const valueAxis = axisLeft<number>(y).ticks(5).tickFormat(formatCompact);
  addAxis(chart, valueAxis.tickSize(LEFT + RIGHT - width), LEFT, 0);
  addAxis(chart, axisBottom(x), 0, HEIGHT - BOTTOM);
  addText(chart, "label", 0, 12, unit);
  addText(chart, "label", (LEFT + width - RIGHT) / 2, HEIGHT - 4, axis).attr("text-anchor", "middle");

  const legendItems = curves.map((curve, index) => {
    const color = getVariantColor(curve);
    const shape = symbol(getAt(symbolsFill, (2 * index + Math.floor(index / 2)) % symbolsFill.length), 70)();
    const group = chart.append("g").attr("class", "curve").attr("data-tone", color);
    const points = curve.steps.map((step): [number, number] => [x(step.at) ?? 0, y(step.runs.median.value ?? 0)]);
    group.append("path").attr("class", "line").attr("d", line()(points));
    curve.steps.forEach(({ at: stepLabel, runs }, step) => {
      const [left, top] = getAt(points, step);
      const title = `${curve.name}, ${axis} ${stepLabel}`;
      for (const run of runs.runs) {
        const dot = group.append("circle").attr("r", 2.5).attr("cx", left).attr("cy", y(run.value));
        attachTooltip(getNode(dot), () => ({ title, lines: [["Run", run.text]] }));
      }
      const median = group.append("path").attr("class", "point").attr("d", shape);
      median.attr("transform", `translate(${left},${top})`);
      attachTooltip(getNode(median), () => ({ title, lines: [["Median", runs.median.text]] }));
    });
    const legendIcon = createSvg("key", 14, 14, "");
    legendIcon.append("path").attr("data-tone", color).attr("d", shape).attr("transform", "translate(7,7)");
    return createElement("li", {}, getNode(legendIcon), curve.name);
  });
  return [createElement("ul.legend", {}, ...legendItems), getNode(chart)];
}
