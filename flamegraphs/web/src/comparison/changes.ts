import { createIntervalBar, createRunDotPlot } from "../charts/runs.ts";
import { getVariantColor } from "../charts/variant-colors.ts";
import type { Change, Comparison } from "../data.ts";
import { createElement } from "../dom.ts";
import { createNameCell, createSortableTable, makeRowSelectable, type SortableColumn } from "../table.ts";
import { toggleSearch } from "../toolbar.ts";
import type { ViewState } from "../view-state.ts";

const INITIAL_SITE_ROWS = 8;
const [TILE_PIXELS, TILE_GAP, TILE_PADDING] = [280, 16, 42];

export function createVerdictBadge({ verdict, verdictText }: Change): HTMLElement {
  return createElement("span.verdict", { "data-verdict": verdict }, verdictText);
}

/** Creates a tile per total, distributed evenly over as few rows as fit `width`. */
export function createTiles(comparison: Comparison, width: number): HTMLElement {
  const maxColumns = Math.max(1, Math.floor(width / TILE_PIXELS));
  const columnCount = Math.ceil(comparison.totals.length / Math.ceil(comparison.totals.length / maxColumns));
  const plotWidth = Math.floor((width + TILE_GAP) / columnCount) - TILE_GAP - TILE_PADDING;
  const createTile = (change: Change) => {
    const createMedian = (side: "base" | "patched") =>
      createElement(
        "p.side",
        {},
        createElement("i", { "data-tone": getVariantColor(comparison[side]) }),
        comparison[side].name,
        createElement("b", {}, change[side].median.text),
      );
    return createElement(
      "div.card.tile",
      {},
      createElement("h2", {}, change.label),
      createElement(
        "p.change",
        {},
        createElement("b", { "data-verdict": change.verdict }, change.change.text),
        createVerdictBadge(change),
      ),
      createElement(
        "p.caption",
        {},
        change.interval ? `95% interval ${change.interval.text}` : "Too few runs for an interval",
      ),
      createMedian("base"),
      createRunDotPlot(change, comparison, plotWidth, 20),
      createMedian("patched"),
    );
  };
  const element = createElement("div.tiles", {}, ...comparison.totals.map(createTile));
  element.style.gridTemplateColumns = `repeat(${columnCount}, minmax(0, 1fr))`;
  return element;
}

export function createChangeTable(
  id: string,
  view: ViewState,
  comparison: Comparison,
  table: Comparison["tables"][number],
) {
  const headings: SortableColumn<Change>[] = [
    { title: table.title, getSortKey: (row) => row.label },
    { title: "Change", getSortKey: (row) => row.change.value ?? Number.MAX_VALUE },
    { title: "Verdict", getSortKey: (row) => row.verdictText },
    { title: "95% interval", help: "The bar runs from -100% to +100%" },
    { title: comparison.base.name, help: "The median of the base runs", getSortKey: (row) => row.base.median.value },
    {
      title: comparison.patched.name,
      help: "The median of the patched runs",
      getSortKey: (row) => row.patched.median.value,
    },
    { title: "Runs", help: "Each run as a dot, the base above the patched side, from zero" },
  ];
  const createRow = (change: Change, index: number) =>
    makeRowSelectable(
      createElement(
        "tr",
        {},
        createNameCell(`${id}-${index}`, change.label, change.note, change.method, true),
        createElement("td", { "data-verdict": change.verdict }, change.change.text),
        createElement("td", {}, createVerdictBadge(change)),
        createElement("td", {}, change.interval?.text ?? "-", createIntervalBar(change)),
        createElement("td", {}, change.base.median.text),
        createElement("td", {}, change.patched.median.text),
        createElement("td", {}, createRunDotPlot(change, comparison, 110, 12)),
      ),
      () => {
        toggleSearch(view, change.method);
        document.querySelector("#differential [data-tone=match]")?.scrollIntoView({ block: "center" });
      },
    );
  return createSortableTable(id, view, {
    headings,
    rows: table.rows,
    omitted: table.omitted,
    initialRowCount: INITIAL_SITE_ROWS,
    isAlwaysVisible: (row) => row.verdict === "WORSE",
    createRow,
  });
}
