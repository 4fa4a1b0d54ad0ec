import { getAt } from "../arrays.ts";
import { createHistogram } from "../charts/histogram.ts";
import { createTimeline } from "../charts/timeline.ts";
import type { ProfilePage, Table } from "../data.ts";
import { createElement } from "../dom.ts";
import { createGraphLegend, FlameGraph } from "../flame/flame-graph.ts";
import { createMeasureTable, getTableStateKeys } from "../table.ts";
import { createResetChanges, toggleSearch } from "../toolbar.ts";
import { type ViewState, WIDTH_KEY } from "../view-state.ts";
import { LOCK_KEY, ONLY_LOCK_KEY, type ProfileGraphs, SHAPE_KEYS, ZOOM_KEYS } from "./graphs.ts";

const INITIAL_SITE_ROWS = 4;
const MAX_LANES = 5;

export function selectLock(view: ViewState, index: number): void {
  const staleKeys = [ZOOM_KEYS.waiting, ZOOM_KEYS.holding, ...(view.has(ONLY_LOCK_KEY) ? [ZOOM_KEYS.graph] : [])];
  view.set({ ...createResetChanges(staleKeys), [LOCK_KEY]: String(index) });
}

/** Creates the section for the selected lock: waiters, holders, histogram and timeline. */
export function createLockSection(page: ProfilePage, view: ViewState, graphs: ProfileGraphs): HTMLElement {
  const getLock = () => getAt(page.locks, graphs.selectedLock);
  const getBlameGraph = () => (getLock().holders.rows.length > 0 ? "blame" : null);
  const createSiteTable = (id: string, getTable: () => Table, getEmptyText: () => string) =>
    view.createSlot("div", [LOCK_KEY, ...getTableStateKeys(id)], () => [
      getTable().rows.length === 0
        ? createElement("p.empty", {}, getEmptyText())
        : createMeasureTable(id, view, getTable(), {
            initialRowCount: INITIAL_SITE_ROWS,
            onSelect: (row) => toggleSearch(view, row.name.method),
          }),
    ]);
  const getNoSitesText = () => "This input has no stacks for the lock.";
  // Without holders the waiters fill the width, so the tables must render before the graphs measure theirs.
  const sites = createSiteTable("sites", () => getLock().sites, getNoSitesText);
  const holders = createSiteTable(
    "holders",
    () => getLock().holders,
    () => getLock().noHolders,
  );
  const keys = [LOCK_KEY, ...SHAPE_KEYS];
  const waiterGraph = new FlameGraph("waiting", view, ZOOM_KEYS.waiting, keys, () =>
    graphs.createModel(getLock().graph, graphs.selectedLock),
  );
  const holderGraph = new FlameGraph("holding", view, ZOOM_KEYS.holding, keys, () =>
    graphs.createModel(getBlameGraph(), graphs.selectedLock),
  );
  return createElement(
    "section.card",
    { id: "chosen-lock" },
    view.createSlot("h2", [LOCK_KEY], () => [
      createElement("span.name", {}, getLock().name),
      " ",
      createElement("span.secondary", {}, getLock().description),
    ]),
    createElement(
      "div.pair.aligned",
      {},
      createElement("div", {}, createElement("h3", {}, "Who waits"), sites, waiterGraph.element),
      createElement("div.holders", {}, createElement("h3", {}, "Who holds it meanwhile"), holders, holderGraph.element),
    ),
    view.createSlot("div", [LOCK_KEY], () => [createGraphLegend(waiterGraph, holderGraph)]),
    createElement(
      "div.pair.charts",
      {},
      view.createSlot("div", [LOCK_KEY, WIDTH_KEY], (width) =>
        getLock().histogram.length === 0
          ? []
          : [createElement("h3", {}, "How long each wait took"), ...createHistogram(getLock(), width)],
      ),
      view.createSlot("div", [LOCK_KEY, WIDTH_KEY], (width) =>
        createTimelineSection(page, view, graphs.selectedLock, width),
      ),
    ),
  );
}

/** The top locks share the time axis with the selected one, since a convoy often moves from one lock to the next. */
function createTimelineSection(page: ProfilePage, view: ViewState, selectedIndex: number, width: number): Element[] {
  const lanes = page.locks
    .map((lock, index) => ({ lock, selected: index === selectedIndex, onSelect: () => selectLock(view, index) }))
    .filter((lane, index) => lane.selected || index < Math.min(MAX_LANES, page.lockTable.rows.length))
    .filter((lane) => lane.lock.timeline.length > 0);
  return lanes.length === 0
    ? []
    : [createElement("h3", {}, "Threads waiting over time"), createTimeline(lanes, page.stepNanos, width)];
}
