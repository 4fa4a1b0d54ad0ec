import { getAt } from "./arrays.ts";
import type { Row, Table } from "./data.ts";
import { createButton, createElement, insertWordBreaks } from "./dom.ts";
import { formatNumber } from "./format.ts";
import { compareSortKeys, type SortKey } from "./sort.ts";
import type { ViewState } from "./view-state.ts";

/** A column. If it has `getSortKey`, a click on its heading sorts the table. */
export interface SortableColumn<T> {
  title: string;
  help?: string;
  getSortKey?: (row: T) => SortKey;
}

export interface TableOptions<T> {
  headings: SortableColumn<T>[];
  rows: T[];
  omitted: number;
  /** The number of rows that are visible until the table is expanded. */
  initialRowCount: number;
  createRow: (row: T, index: number) => HTMLElement;
  selectedIndex?: number;
  /** Whether `row` is visible even if it is not among the initial rows. */
  isAlwaysVisible?: (row: T) => boolean;
}

/** Returns the state keys that the table with `id` reads. */
export function getTableStateKeys(id: string): string[] {
  return [`${id}-sort`, `${id}-all`];
}

export function createSortableTable<T>(id: string, view: ViewState, options: TableOptions<T>): HTMLElement {
  const sort = view.get(`${id}-sort`);
  const reversed = sort.startsWith("-");
  const sortColumn = options.headings.find((heading) => heading.title === sort.replace(/^-/, ""));
  const sortedRows = options.rows.map((row, index) => ({ row, index, key: sortColumn?.getSortKey?.(row) ?? null }));
  sortedRows.sort((left, right) => compareSortKeys(left.key, right.key, reversed));

  const headings = options.headings.map((heading, column) => {
    const ascending = (column === 0) !== reversed;
    const direction = heading === sortColumn ? (ascending ? "ascending" : "descending") : null;
    const onSort = () => view.set({ [`${id}-sort`]: sort === heading.title ? `-${sort}` : heading.title });
    const label = heading.getSortKey
      ? createButton("button", { id: `${id}-by-${column}` }, onSort, heading.title)
      : heading.title;
    return createElement("th", { scope: "col", "aria-sort": direction, title: heading.help ?? null }, label);
  });

  const isExpanded = view.has(`${id}-all`);
  const isExpandable = sortedRows.length > options.initialRowCount + 1;
  const visibleRows =
    isExpanded || !isExpandable
      ? sortedRows
      : sortedRows.filter(
          ({ row, index }, position) =>
            position < options.initialRowCount || index === options.selectedIndex || options.isAlwaysVisible?.(row),
        );
  const toggleExpanded = () => view.set({ [`${id}-all`]: isExpanded ? "" : "1" });
  const body = createElement("tbody", {}, ...visibleRows.map(({ row, index }) => options.createRow(row, index)));
  return createElement(
    "div.sortable-table",
    { id },
    createElement(
      "div.scroll-area",
      {},
      createElement("table", {}, createElement("thead", {}, createElement("tr", {}, ...headings)), body),
    ),
    isExpandable &&
      createButton(
        "button.link",
        { id: `${id}-all` },
        toggleExpanded,
        isExpanded ? "Show fewer" : `Show all ${formatNumber(sortedRows.length)}`,
      ),
    options.omitted > 0 &&
      createElement(
        "p.note",
        {},
        `This page leaves out the ${formatNumber(options.omitted)} smallest rows; the JSON report has them.`,
      ),
  );
}

/** The selection state and behavior of a table. */
export interface SelectionOptions {
  selectedIndex?: number;
  onSelect?: (row: Row, index: number) => void;
  initialRowCount: number;
}

export function createMeasureTable(
  id: string,
  view: ViewState,
  table: Table,
  { selectedIndex, onSelect, initialRowCount }: SelectionOptions,
): HTMLElement {
  const headings = table.columns.map((column, index) => ({
    ...column,
    getSortKey: (row: Row) => (index === 0 ? row.name.text : getAt(row.cells, index - 1).value),
  }));
  const createRow = (data: Row, index: number) => {
    const { text, note, aside, method, share } = data.name;
    const name = createNameCell(`${id}-${index}`, text, note, method, onSelect !== undefined);
    if (aside !== "") name.firstElementChild?.append(createElement("span.secondary.aside", { title: aside }, aside));
    const cells = data.cells.map((cell) => createElement(cell.value === null ? "td.unmeasured" : "td", {}, cell.text));
    if (share !== null) {
      const bar = createElement("i");
      bar.style.width = `${100 * share}%`;
      cells[0]?.prepend(createElement("span.bar", {}, bar));
    }
    const element = createElement("tr", { "aria-current": index === selectedIndex ? "true" : null }, name, ...cells);
    if (onSelect) makeRowSelectable(element, () => onSelect(data, index));
    return element;
  };
  return createSortableTable(id, view, {
    headings,
    rows: table.rows,
    omitted: table.omitted,
    initialRowCount,
    createRow,
    selectedIndex,
  });
}

export function createNameCell(
  id: string,
  name: string,
  note: string,
  title: string | null,
  selectable: boolean,
): HTMLElement {
  const label = createElement(selectable ? "button.name" : "span.name", { id, title }, ...insertWordBreaks(name));
  return createElement(
    "th",
    { scope: "row" },
    createElement("div.name-cell", {}, label, " ", note !== "" && createElement("span.secondary", {}, note)),
  );
}

/** The whole row handles clicks; the button in its name cell provides keyboard access. */
export function makeRowSelectable(row: HTMLElement, onSelect: () => void): HTMLElement {
  row.classList.add("selectable");
  row.addEventListener("click", onSelect);
  return row;
}
