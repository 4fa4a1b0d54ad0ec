import type { Input, ProfilePage, Table } from "../data.ts";
import { type Child, createElement } from "../dom.ts";
import { createHeader, createWarningList } from "../header.ts";
import { createMeasureTable, getTableStateKeys } from "../table.ts";
import type { ViewState } from "../view-state.ts";
import { LOCK_KEY, ProfileGraphs } from "./graphs.ts";
import { createLockSection, selectLock } from "./lock.ts";

const INITIAL_LOCK_ROWS = 7;
const INITIAL_OTHER_WAIT_ROWS = 3;
const INITIAL_EVENT_ROWS = 12;
const EXPANDED_INPUT_COUNT = 2;

/** Creates the content of the page for a profile. */
export function createProfilePage(page: ProfilePage, view: ViewState): Child[] {
  const graphs = new ProfileGraphs(page, view);
  const createLockTable = (id: string, table: Table, offset: number, initialRowCount: number) =>
    table.rows.length > 0 &&
    view.createSlot("div", [LOCK_KEY, ...getTableStateKeys(id)], () => [
      createMeasureTable(id, view, table, {
        initialRowCount,
        selectedIndex: graphs.selectedLock - offset,
        onSelect: (_, index) => selectLock(view, offset + index),
      }),
    ]);
  return [
    createHeader(page, createWarningList(page.warnings)),
    page.locks.length > 0 &&
      createElement(
        "section.card.tables",
        { "aria-label": "Locks" },
        createLockTable("locks", page.lockTable, 0, INITIAL_LOCK_ROWS),
        createLockTable("others", page.otherTable, page.lockTable.rows.length, INITIAL_OTHER_WAIT_ROWS),
      ),
    createElement(
      "div",
      {},
      page.graphs.length > 0 && graphs.createToolbar(),
      page.locks.length > 0 && page.graphs.length > 0 && createLockSection(page, view, graphs),
      page.graphs.length > 0 && graphs.createSection(),
    ),
    createElement(
      "section.card",
      { id: "recording" },
      createElement("h2", {}, "How it was recorded"),
      ...page.inputs.map((input, index) =>
        createInputDetails(input, `events${index}`, view, index < EXPANDED_INPUT_COUNT),
      ),
    ),
  ];
}

function createInputDetails(input: Input, id: string, view: ViewState, open: boolean): HTMLElement {
  const settings = input.settings.flatMap(({ label, text }) => [
    createElement("dt", {}, label),
    createElement("dd", {}, text),
  ]);
  const events =
    input.events.rows.length > 0 &&
    view.createSlot("div", getTableStateKeys(id), () => [
      createMeasureTable(id, view, input.events, { initialRowCount: INITIAL_EVENT_ROWS }),
    ]);
  return createElement(
    "details",
    { open: open ? "" : null },
    createElement("summary", {}, input.name),
    createElement("div.pair", {}, createElement("dl.settings", {}, ...settings), events),
  );
}
