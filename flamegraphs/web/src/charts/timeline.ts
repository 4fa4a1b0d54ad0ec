import { max } from "d3-array";
import { axisBottom } from "d3-axis";
import { scaleLinear } from "d3-scale";
import { pointer } from "d3-selection";
import { area, curveStepAfter } from "d3-shape";
import type { Lock } from "../data.ts";
import { createElement } from "../dom.ts";
import { formatDuration, formatDurationTick, formatNumber } from "../format.ts";
import { attachTooltip } from "../tooltip.ts";
import { addAxis, createSvg, getNode } from "./svg.ts";

const [AXIS_PIXELS, LANE_PIXELS, SELECTED_LANE_PIXELS, SINGLE_LANE_PIXELS] = [24, 20, 52, 144];

export interface Lane {
  lock: Lock;
  selected: boolean;
  onSelect: () => void;
}

/** Plots one lane per lock, each scaled to its own peak. */
export function createTimeline(lanes: Lane[], stepNanos: number, width: number): HTMLElement {
  const stepCount = max(lanes, (lane) => lane.lock.timeline.length) ?? 0;
  const x = scaleLinear([0, stepCount * stepNanos], [0, width]);

  const laneElements = lanes.map(({ lock, selected, onSelect }) => {
    const height = lanes.length === 1 ? SINGLE_LANE_PIXELS : selected ? SELECTED_LANE_PIXELS : LANE_PIXELS;
    const peak = max(lock.timeline) ?? 0;
    const y = scaleLinear([0, peak || 1], [height, 0]);
    const shape = area<number>((_, step) => x(step * stepNanos), height, y).curve(curveStepAfter);
    const chart = createSvg("lane", width, height, `Threads waiting for ${lock.name} over time`);
    chart
      .append("path")
      .attr("data-tone", selected ? "lock" : "waits")
      .attr("d", shape([...lock.timeline, 0]));
    attachTooltip(getNode(chart), (event) => {
      const step = Math.min(
        stepCount - 1,
        Math.max(0, Math.floor(x.invert(pointer(event, getNode(chart))[0]) / stepNanos)),
      );
      return {
        title: lock.name,
        lines: [
          ["Time", `${formatDuration(step * stepNanos)}, for ${formatDuration(stepNanos)}`],
          ["Threads waiting", `${formatNumber(lock.timeline[step] ?? 0)} on average`],
        ],
      };
    });
    const label = createElement(
      "p",
      {},
      createElement("span.name", {}, lock.name),
      createElement("span.secondary", {}, `peak ${formatNumber(Number(peak.toPrecision(peak < 100 ? 2 : 6)))}`),
    );
    const lane = createElement("div.lane", { "aria-current": selected ? "true" : null }, label, getNode(chart));
    lane.addEventListener("click", onSelect);
    return lane;
  });

  const axis = createSvg("time", width, AXIS_PIXELS, "Time from the start");
  const ticks = x.ticks(width / 90).filter((nanos) => x(nanos) < width - 16);
  addAxis(axis, axisBottom<number>(x).tickValues(ticks).tickFormat(formatDurationTick), 0, 0);
  return createElement("div", { id: "timeline" }, ...laneElements, getNode(axis));
}
