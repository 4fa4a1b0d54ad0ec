import { getAt } from "../arrays.ts";
import { getVariantColor } from "../charts/variant-colors.ts";
import type { Box, Comparison, Differential, Trend } from "../data.ts";
import { createElement, createLegend } from "../dom.ts";
import { CallTree } from "../flame/call-tree.ts";
import { getColorCategory, getLegendEntries, isAlwaysVisible } from "../flame/colors.ts";
import { FlameGraph, type FlameGraphModel } from "../flame/flame-graph.ts";
import { type FlameNode, FlameTree } from "../flame/flame-tree.ts";
import { createToolbar } from "../toolbar.ts";
import type { TooltipContent } from "../tooltip.ts";
import type { ViewState } from "../view-state.ts";

export const ZOOM_KEY = "zoom";
const COLUMNS = { larger: 0, base: 1, patched: 2 };

const TREND_LABELS: Record<Trend, string> = {
  GONE: "▼ Gone",
  LESS: "▼ Less",
  NOISE: "No significant change",
  MORE: "▲ More",
  NEW: "▲ New",
};

/** Creates the differential graph and a graph per side. They share one tree, so they zoom together. */
export function createDifferentialSection(
  view: ViewState,
  key: string,
  boxes: Box[],
  getComparison: () => Comparison,
): HTMLElement {
  const element = createElement("div");
  let selected: { data: Differential; flameTree: FlameTree } | null = null;
  view.watch([key], () => {
    const data = getComparison().differential;
    selected = data && { data, flameTree: new FlameTree(new CallTree(data.stacks, boxes), {}) };
    element.hidden = !selected;
  });

  const createGraph = (id: string, side: keyof typeof COLUMNS) =>
    new FlameGraph(
      id,
      view,
      ZOOM_KEY,
      [key],
      () => selected && createModel(getComparison(), selected.data, selected.flameTree, side),
    ).element;
  const createSideGraph = (side: "base" | "patched") => {
    const title = view.createSlot("h3.side", [key], () => [
      createElement("i", { "data-tone": getVariantColor(getComparison()[side]) }),
      getComparison()[side].name,
    ]);
    return createElement("div", {}, title, createGraph(side, side));
  };
  const getCaption = () =>
    `Mean ${selected?.data.measure ?? ""} by stack, including callees; the tables show medians, without callees. Each stack is as wide as on its larger side, so what the patch removed stays in view.`;
  element.append(
    createToolbar(view),
    createElement(
      "section.card",
      {},
      createElement("h2", {}, "What changed"),
      view.createSlot("p.caption", [key], () => [getCaption()]),
      createLegend(Object.entries(TREND_LABELS).map(([trend, label]) => [trend.toLowerCase(), label] as const)),
      createGraph("differential", "larger"),
    ),
    createElement(
      "section.card",
      {},
      createElement("h2", {}, "Both sides, on one scale"),
      view.createSlot("div", [key], () => [selected && createLegend(getLegendEntries([selected.flameTree]))]),
      createElement("div.pair", {}, createSideGraph("base"), createSideGraph("patched")),
    ),
  );
  return element;
}

/** Repeats the table's row for a call site, so that its two different values appear together and labelled. */
function getCallSiteLines({ tables }: Comparison, flameNode: FlameNode): TooltipContent["lines"] {
  return (tables[0]?.rows ?? [])
    .filter((row) => row.method === flameNode.box.name)
    .map((row) => ["Median change, as a call site", `${row.change.text}, ${row.verdictText}`]);
}

function createModel(comparison: Comparison, data: Differential, flameTree: FlameTree, side: keyof typeof COLUMNS) {
  const getNodeValue = <T>(values: T[], flameNode: FlameNode) => getAt(values, Math.max(0, flameNode.node));
  const formatBothSides = (flameNode: FlameNode) =>
    `${getNodeValue(data.base, flameNode)} → ${getNodeValue(data.patched, flameNode)}`;
  return {
    flameTree,
    column: COLUMNS[side],
    scaleColumns: side === "larger" ? undefined : [COLUMNS.base, COLUMNS.patched],
    getColorCategory: (flameNode) =>
      side === "larger" ? getNodeValue(data.trends, flameNode).toLowerCase() : getColorCategory(flameTree, flameNode),
    isAlwaysVisible: (flameNode) => isAlwaysVisible(flameTree, flameNode),
    formatWeight: (flameNode) =>
      `Mean ${side === "larger" ? formatBothSides(flameNode) : getNodeValue(data[side], flameNode)}`,
    getTooltipLines: (flameNode, shares) => [
      [comparison.base.name, getNodeValue(data.base, flameNode)],
      [comparison.patched.name, getNodeValue(data.patched, flameNode)],
      [
        "Mean change, with callees",
        getNodeValue(data.changes, flameNode) +
          (getNodeValue(data.trends, flameNode) === "NOISE" ? ", not significant" : ""),
      ],
      ...getCallSiteLines(comparison, flameNode),
      // The differential graph's widths mix both sides, so a fraction of them is meaningless.
      ...(side === "larger" ? [] : shares),
    ],
  } satisfies FlameGraphModel;
}
