import { max, sum } from "d3-array";
import { axisBottom, axisLeft } from "d3-axis";
import { scaleLinear, scaleLog } from "d3-scale";
import { getAt } from "../arrays.ts";
import type { Lock } from "../data.ts";
import { createLegend } from "../dom.ts";
import { formatDuration, formatDurationTick, formatNumber, formatPercent } from "../format.ts";
import { attachTooltip } from "../tooltip.ts";
import { addAxis, addText, createSvg, getNode } from "./svg.ts";

const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [190, 20, 24, 38, 22];

/** Plots the fraction of waits and of wait time per bin, since a few long waits often outweigh many short ones. */
export function createHistogram({ histogram: bins, percentiles }: Lock, width: number): Element[] {
  const [waits, nanos] = [sum(bins, (bin) => bin.waits), sum(bins, (bin) => bin.nanos) || 1];
  const x = scaleLog([getAt(bins, 0).fromNanos, getAt(bins, bins.length - 1).toNanos], [LEFT, width - RIGHT]).nice();
  const maxFraction = max(bins, (bin) => Math.max(bin.waits / waits, bin.nanos / nanos)) ?? 1;
  const y = scaleLinear([0, maxFraction], [HEIGHT - BOTTOM, TOP]).nice(3);
  x.clamp(true);

  const chart = createSvg("histogram", width, HEIGHT, "Histogram of the lengths of waits");
  const decades = x.ticks(12).filter((value) => /^10*$/.test(String(value)));
  const tickStride = Math.ceil((50 * decades.length) / width);
  const timeAxis = axisBottom<number>(x).tickValues(decades.filter((_, index) => index % tickStride === 0));
  const fractionAxis = axisLeft<number>(y).ticks(3).tickFormat(formatPercent);
  addAxis(chart, fractionAxis.tickSize(LEFT + RIGHT - width), LEFT, 0);
  addAxis(chart, timeAxis.tickFormat(formatDurationTick), 0, HEIGHT - BOTTOM);

  for (const bin of bins) {
    const [left, halfWidth] = [x(bin.fromNanos), (x(bin.toNanos) - x(bin.fromNanos)) / 2];
    const group = chart.append("g").attr("class", "bin");
    const addBar = (color: string, start: number, barWidth: number, top: number) =>
      group
        .append("rect")
        .attr("data-tone", color)
        .attr("x", start)
        .attr("width", barWidth)
        .attr("y", top)
        .attr("height", y(0) - top);
    const getBarTop = (fraction: number) => Math.min(y(fraction), y(0) - 1);
    addBar("hover", left, 2 * halfWidth, TOP);
    addBar("waits", left + 0.15 * halfWidth, 0.85 * halfWidth, getBarTop(bin.waits / waits));
    addBar("lock", left + halfWidth, 0.85 * halfWidth, getBarTop(bin.nanos / nanos));
    attachTooltip(getNode(group), () => ({
      title: `${formatDuration(bin.fromNanos)} to ${formatDuration(bin.toNanos)}`,
      lines: [
        ["Waits", `${formatNumber(bin.waits)} (${formatPercent(bin.waits / waits)})`],
        ["Waiting", `${formatDuration(bin.nanos)} (${formatPercent(bin.nanos / nanos)})`],
      ],
    }));
  }

  // Each label is as close to its marker as it can be without overlapping another label or leaving the chart.
  let minLabelStart = 0;
  percentiles.forEach(({ label: text, nanos: percentileNanos }, index) => {
    const labelWidth = 6.2 * text.length;
    const start = Math.min(
      Math.max(minLabelStart, x(percentileNanos) - labelWidth / 2),
      width - labelWidth * (percentiles.length - index) - 8,
    );
    minLabelStart = start + labelWidth + 8;
    chart
      .append("path")
      .attr("class", "marker")
      .attr("d", `M${x(percentileNanos)},${TOP - 4}V${y(0)}`);
    addText(chart, "label", start, TOP - 8, text);
  });
  const legend = createLegend([
    ["waits", "Share of the waits"],
    ["lock", "Share of the time spent waiting"],
  ]);
  return [getNode(chart), legend];
}
