import { getAt } from "../arrays.ts";
import { createCurveChart } from "../charts/curves.ts";
import type { Comparison, ComparisonPage } from "../data.ts";
import { type Child, createElement } from "../dom.ts";
import { formatCount } from "../format.ts";
import { createHeader, createWarningList } from "../header.ts";
import { createNameCell, createSortableTable, getTableStateKeys, makeRowSelectable } from "../table.ts";
import { type ViewState, WIDTH_KEY } from "../view-state.ts";
import { createChangeTable, createTiles, createVerdictBadge } from "./changes.ts";
import { createDifferentialSection, ZOOM_KEY } from "./differential.ts";

const POINT_KEY = "point";
const INITIAL_POINT_ROWS = 12;

/** Creates the content of the page for a comparison. A sweep shows its curves, and one comparison at a time. */
export function createComparisonPage(page: ComparisonPage, view: ViewState): Child[] {
  const isSweep = page.comparisons.length > 1;
  // A sweep defaults to its last step, which usually has the most contention.
  const getSelected = () =>
    page.comparisons[Number.parseInt(view.get(POINT_KEY))] ?? getAt(page.comparisons, page.comparisons.length - 1);
  const tableCount = Math.max(...page.comparisons.map(({ tables }) => tables.length));
  const tableIds = Array.from({ length: tableCount }, (_, index) => (index === 0 ? "sites" : `sites${index}`));
  const createRunSummary = () => {
    const { base, patched } = getSelected();
    const sides = [patched, base].map((side) => `${formatCount(side.runs.length, "run")} of ${side.name}`);
    return createElement("p.context", {}, `${sides.join(" against ")}. Values are medians, and each dot is a run.`);
  };
  const createPointTitle = () =>
    createElement(
      "div.point",
      {},
      createElement("h2", {}, getComparisonName(getSelected())),
      createElement("p", {}, getSelected().finding),
    );
  return [
    createHeader(page),
    page.curves.length > 0 &&
      createElement(
        "section.card",
        { id: "curves" },
        createElement("h2", {}, "How it scales"),
        view.createSlot("div", [WIDTH_KEY], (width) => createCurveChart(page.curves, width)),
      ),
    isSweep &&
      view.createSlot("section.card.tables", [POINT_KEY, ...getTableStateKeys("points")], () => [
        createPointTable(page, view, getSelected()),
      ]),
    view.createSlot("div.lead", [POINT_KEY], () => [
      isSweep && createPointTitle(),
      createRunSummary(),
      createWarningList(getSelected().warnings),
    ]),
    view.createSlot("div", [POINT_KEY, WIDTH_KEY], (width) => [createTiles(getSelected(), width)]),
    view.createSlot("section.card.tables", [POINT_KEY, ...tableIds.flatMap(getTableStateKeys)], () =>
      getSelected().tables.map(
        (table, index) =>
          table.rows.length > 0 && createChangeTable(getAt(tableIds, index), view, getSelected(), table),
      ),
    ),
    createDifferentialSection(view, POINT_KEY, page.boxes, getSelected),
  ];
}

function getComparisonName({ conditions, base, patched }: Comparison): string {
  return `${conditions === "" ? "" : `${conditions}: `}${patched.name} against ${base.name}`;
}

function createPointTable(page: ComparisonPage, view: ViewState, selected: Comparison): HTMLElement {
  const labels = [...new Set(page.comparisons.flatMap(({ totals }) => totals.map((total) => total.label)))];
  const findTotal = (comparison: Comparison, label: string) =>
    comparison.totals.find((change) => change.label === label);
  const createRow = (comparison: Comparison, index: number) => {
    const cells = labels.map((label) => {
      const change = findTotal(comparison, label);
      return change
        ? createElement("td", {}, change.change.text, createVerdictBadge(change))
        : createElement("td.unmeasured", {}, "-");
    });
    const name = createNameCell(`point-${index}`, getComparisonName(comparison), "", null, true);
    const element = createElement("tr", { "aria-current": comparison === selected ? "true" : null }, name, ...cells);
    return makeRowSelectable(element, () => view.set({ [POINT_KEY]: String(index), [ZOOM_KEY]: "" }));
  };
  const columns = labels.map((title) => ({
    title,
    getSortKey: (point: Comparison) => findTotal(point, title)?.change.value ?? null,
  }));
  return createSortableTable("points", view, {
    headings: [{ title: "Comparison" }, ...columns],
    rows: page.comparisons,
    omitted: 0,
    initialRowCount: INITIAL_POINT_ROWS,
    createRow,
    selectedIndex: page.comparisons.indexOf(selected),
  });
}
