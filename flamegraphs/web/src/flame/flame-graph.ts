import flamegraph, { type PartitionNode } from "d3-flame-graph";
import { select } from "d3-selection";
import "d3-transition";
import { getAt } from "../arrays.ts";
import { createButton, createElement, createLegend, setChildren } from "../dom.ts";
import { formatCount, formatNumber, formatPercent } from "../format.ts";
import { SEARCH_KEY, UNFOLDED_KEY } from "../toolbar.ts";
import { hideTooltip, showTooltip, type TooltipContent } from "../tooltip.ts";
import { type ViewState, WIDTH_KEY } from "../view-state.ts";
import { getLegendEntries } from "./colors.ts";
import type { FlameNode, FlameTree } from "./flame-tree.ts";
import { getFittedLabel, getLabel } from "./label.ts";
import { type Cell, computeLayout, getPathTo, isFold, type Layout } from "./layout.ts";
import { createNameMatcher } from "./search.ts";
import { decodeZoom, encodeZoom } from "./zoom.ts";

const ROW_PIXELS = 20;

/** The data of a graph, and the functions that color and describe its nodes. */
export interface FlameGraphModel {
  flameTree: FlameTree;
  /** The column of weights that determines the widths. */
  column: number;
  /** Columns that share a scale: the largest of them fills the width. */
  scaleColumns?: number[];
  getColorCategory: (flameNode: FlameNode) => string;
  /** Whether `flameNode` stays visible when the frames around it are folded. */
  isAlwaysVisible: (flameNode: FlameNode) => boolean;
  formatWeight: (flameNode: FlameNode) => string;
  getTooltipLines: (flameNode: FlameNode, shares: TooltipContent["lines"]) => TooltipContent["lines"];
}

/** A flame graph with the root on top. It handles mouse and keyboard input, and stores its zoom in the view state. */
export class FlameGraph {
  readonly element: HTMLElement;
  model: FlameGraphModel | null = null;
  private readonly view: ViewState;
  private readonly zoomKey: string;
  private readonly status = createElement("p.status");
  private readonly footnote = createElement("p.note");
  private readonly canvas: HTMLElement;
  private readonly cellElements = new Map<Cell, Element>();
  private layout?: Layout;
  private cursor?: Cell;

  /** `createModel` is called when one of `keys` changes. Graphs with the same `zoomKey` zoom together. */
  constructor(id: string, view: ViewState, zoomKey: string, keys: string[], createModel: () => FlameGraphModel | null) {
    this.view = view;
    this.zoomKey = zoomKey;
    const help = "Flame graph. The arrow keys move, Enter zooms in and Escape zooms out.";
    this.canvas = createElement("div.canvas", { tabindex: 0, role: "application", "aria-label": help });
    this.element = createElement("div.flame", { id }, this.status, this.canvas, this.footnote);
    this.canvas.addEventListener("keydown", (event) => this.handleKeyDown(event));
    this.canvas.addEventListener("blur", () => this.moveCursor(undefined));
    view.watch(keys, () => (this.model = createModel()));
    view.watch([...keys, zoomKey, SEARCH_KEY, UNFOLDED_KEY, WIDTH_KEY], () => {
      this.element.hidden = !this.model;
      if (this.model) this.update(this.model);
    });
  }

  private update(model: FlameGraphModel): void {
    const { flameTree, column } = model;
    const searchTerm = this.view.get(SEARCH_KEY);
    const matches = createNameMatcher(searchTerm);
    const isHighlighted = (flameNode: FlameNode) => flameNode !== flameTree.root && matches(flameNode.box.name);
    const zoomPath = decodeZoom(flameTree.root, this.view.get(this.zoomKey));
    const target = getAt(zoomPath, zoomPath.length - 1);
    const scale = Math.max(...(model.scaleColumns ?? [column]).map((other) => getAt(target.weights, other)));
    const widthPixels = Math.max(1, (this.canvas.clientWidth * getAt(target.weights, column)) / scale);
    const folding = !this.view.has(UNFOLDED_KEY);
    const isFoldable = (flameNode: FlameNode) =>
      folding && !isHighlighted(flameNode) && !model.isAlwaysVisible(flameNode);

    this.cellElements.clear();
    this.canvas.replaceChildren();
    this.canvas.classList.toggle("searching", searchTerm !== "");
    this.cursor = undefined;
    this.layout =
      getAt(target.weights, column) > 0 ? computeLayout({ zoomPath, column, widthPixels, isFoldable }) : undefined;
    if (this.layout) this.render(model, this.layout, widthPixels, isHighlighted);
    else this.canvas.append(createElement("p.empty", {}, "Nothing here."));
    this.updateStatus(model, target, searchTerm === "" ? null : getAt(flameTree.sumMatchingWeights(matches), column));
  }

  /** The library receives only the visible cells. Its own zoom and search traverse the whole tree, and are unused. */
  private render(
    model: FlameGraphModel,
    layout: Layout,
    widthPixels: number,
    isHighlighted: (flameNode: FlameNode) => boolean,
  ): void {
    const show = (event: MouseEvent, node: PartitionNode<Cell>) => showTooltip(createTooltip(model, node.data), event);
    const chart = flamegraph<Cell>()
      .width(widthPixels)
      .height(layout.rowCount * ROW_PIXELS)
      .cellHeight(ROW_PIXELS)
      .inverted(true)
      .getName((node) => getLabel(node.data))
      .tooltip(Object.assign(() => undefined, { show, hide: hideTooltip }));
    const groups = select(this.canvas).datum(layout.root).call(chart).selectAll<SVGGElement, PartitionNode<Cell>>("g");
    const getWidth = ({ x0, x1 }: PartitionNode<Cell>) => (x1 - x0) * widthPixels;
    // The library animates new cells for 250 ms, regardless of the configured duration.
    groups.select("rect").interrupt().attr("width", getWidth);
    groups
      .select("div")
      .interrupt()
      .text((node) => getFittedLabel(node.data, getWidth(node)));
    groups
      .attr("data-tone", ({ data }) =>
        isFold(data) ? "fold" : isHighlighted(data.flameNode) ? "match" : model.getColorCategory(data.flameNode),
      )
      .classed("ancestor", ({ data }) => data.isAncestor)
      .classed("narrow", (node) => getWidth(node) < 35)
      .on("click", (event: PointerEvent, { data }) => {
        this.activateCell(data);
        // A touch screen has no hover.
        if (event.pointerType === "touch") showTooltip(createTooltip(model, data), event);
      })
      .each(({ data }, index, elements) => this.cellElements.set(data, getAt(elements, index)));
  }

  private updateStatus(model: FlameGraphModel, target: FlameNode, matchedWeight: number | null): void {
    const { root, tree } = model.flameTree;
    const formatShare = (weight: number) => formatPercent(weight > 0 ? weight / getAt(root.weights, model.column) : 0);
    const resetZoom = () => {
      this.view.set({ [this.zoomKey]: "" });
      this.canvas.focus({ preventScroll: true });
    };
    const zoomed = `Zoomed to ${formatShare(getAt(target.weights, model.column))} of the total`;
    setChildren(
      this.status,
      createElement("span.total", {}, model.formatWeight(target)),
      matchedWeight !== null &&
        createElement("mark", {}, matchedWeight > 0 ? `${formatShare(matchedWeight)} matches` : "No match"),
      target !== root &&
        createElement("span.zoomed", {}, zoomed, " ", createButton("button.link", {}, resetZoom, "Reset")),
    );
    const { prunedNodes } = tree.stacks;
    const minCellPixels = this.layout?.minCellPixels ?? 0;
    setChildren(
      this.footnote,
      minCellPixels > 0 && `Boxes under ${minCellPixels} px wide appear when you zoom in. `,
      prunedNodes > 0 &&
        `The ${formatNumber(prunedNodes)} smallest were pruned from this page; their callers keep the weight.`,
    );
  }

  private activateCell(cell: Cell): void {
    hideTooltip();
    if (isFold(cell)) {
      this.view.set({ [UNFOLDED_KEY]: "1" });
    } else {
      this.view.set({ [this.zoomKey]: encodeZoom(getPathTo(cell)) });
      if (this.layout) this.cellElements.get(this.layout.zoomed)?.scrollIntoView({ block: "nearest" });
    }
  }

  private handleKeyDown(event: KeyboardEvent): void {
    const cell = this.cursor ?? this.layout?.zoomed;
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    const siblings = cell.parent?.children ?? [];
    const moves: Record<string, Cell | null | undefined> = {
      ArrowUp: cell.parent,
      ArrowDown: cell.children[0],
      ArrowLeft: siblings[siblings.indexOf(cell) - 1],
      ArrowRight: siblings[siblings.indexOf(cell) + 1],
    };
    if (event.key === "Enter") this.activateCell(cell);
    else if (event.key === "Escape") this.view.set({ [this.zoomKey]: "" });
    else if (!(event.key in moves)) return;
    event.preventDefault();
    this.moveCursor(event.key in moves ? (moves[event.key] ?? cell) : this.layout?.zoomed);
  }

  private moveCursor(cell: Cell | undefined): void {
    this.canvas.querySelector(".cursor")?.classList.remove("cursor");
    this.cursor = cell;
    const cellElement = cell && this.cellElements.get(cell);
    if (!cell || !cellElement || !this.model) {
      hideTooltip();
      return;
    }
    cellElement.classList.add("cursor");
    cellElement.scrollIntoView({ block: "nearest" });
    const { left, bottom } = cellElement.getBoundingClientRect();
    showTooltip(createTooltip(this.model, cell), { clientX: left, clientY: bottom });
  }
}

export function createGraphLegend(...graphs: FlameGraph[]): HTMLElement {
  return createLegend(getLegendEntries(graphs.flatMap((graph) => graph.model?.flameTree ?? [])));
}

function createTooltip(model: FlameGraphModel, cell: Cell): TooltipContent {
  if (isFold(cell)) {
    const ends = [["From", cell.flameNode.box.name] as const, ["To", cell.nodes.at(-1)?.box.name ?? ""] as const];
    return { title: `${formatCount(cell.nodes.length, "frame")}; click to show every frame`, lines: ends };
  }
  const formatShareOf = (total: FlameNode) =>
    formatPercent(getAt(cell.flameNode.weights, model.column) / getAt(total.weights, model.column));
  const parent = cell.parent?.nodes.at(-1);
  const shares: TooltipContent["lines"] = [];
  if (parent) shares.push(["Of parent", formatShareOf(parent)], ["Of total", formatShareOf(model.flameTree.root)]);
  return { title: cell.flameNode.box.name, lines: model.getTooltipLines(cell.flameNode, shares) };
}
