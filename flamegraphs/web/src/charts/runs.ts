import { max } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { Change, Side } from "../data.ts";
import { attachTooltip } from "../tooltip.ts";
import { createSvg, getNode } from "./svg.ts";
import { getVariantColor } from "./variant-colors.ts";

/** Plots a dot per run and a tick per median, base above patched, on an axis from zero. */
export function createRunDotPlot(
  change: Change,
  sides: { base: Side; patched: Side },
  width: number,
  rowPixels: number,
) {
  const radius = rowPixels / 5;
  const maxValue = max([...change.base.runs, ...change.patched.runs], (run) => run.value) ?? 0;
  const x = scaleLinear([0, maxValue || 1], [radius + 1, width - radius - 1]);
  const chart = createSvg("runs", width, 2 * rowPixels, `${change.label} in each run`);
  (["base", "patched"] as const).forEach((side, row) => {
    const centerY = (row + 0.5) * rowPixels;
    const { median, runs } = change[side];
    chart.append("path").attr("class", "track").attr("d", `M0,${centerY}H${width}`);
    if (median.value === null) return;
    const medianPath = `M${x(median.value)},${centerY - 0.45 * rowPixels}v${0.9 * rowPixels}`;
    chart.append("path").attr("class", "median").attr("d", medianPath);
    runs.forEach((run, index) => {
      // Equal values would otherwise overlap.
      const jitter = ((index + 1) % 3) - 1;
      const dot = chart.append("circle").attr("data-tone", getVariantColor(sides[side])).attr("r", radius);
      dot.attr("cx", x(run.value)).attr("cy", centerY + jitter * radius);
      attachTooltip(getNode(dot), () => ({
        title: sides[side].runs[index] ?? "",
        lines: [[sides[side].name, run.text]],
      }));
    });
  });
  return getNode(chart);
}

const [INTERVAL_WIDTH, INTERVAL_HEIGHT] = [120, 16];

/** Plots the change and its confidence interval from -100% to +100%. */
export function createIntervalBar({ base, patched, change, interval, verdict }: Change) {
  const x = scaleLinear([-1, 1], [4, INTERVAL_WIDTH - 4]).clamp(true);
  const centerY = INTERVAL_HEIGHT / 2;
  const chart = createSvg("interval", INTERVAL_WIDTH, INTERVAL_HEIGHT, interval?.text ?? change.text);
  chart.attr("data-verdict", verdict);
  chart
    .append("path")
    .attr("class", "track")
    .attr("d", `M0,${centerY}H${INTERVAL_WIDTH}M${x(0)},0V${INTERVAL_HEIGHT}`);
  if (interval) {
    const span = `M${x(interval.low ?? 1)},${centerY}H${x(interval.high ?? 1)}`;
    chart.append("path").attr("class", "span").attr("d", span);
  }
  if (base.median.value !== null && patched.median.value !== null) {
    const estimate = x(change.value ?? 1);
    chart.append("circle").attr("r", 3.5).attr("cx", estimate).attr("cy", centerY);
  }
  return getNode(chart);
}
