/** The data that Java embeds in the page. The records of the `page` package have the same shape. */
export type Page = ProfilePage | ComparisonPage;

export interface Warning {
  code: string;
  message: string;
}

/** A value and its formatted text. `value` is null if unmeasured. */
export interface TableCell {
  value: number | null;
  text: string;
}

export interface Table {
  /** The name column, followed by one column per entry of `Row.cells`. */
  columns: Column[];
  rows: Row[];
  omitted: number;
}

export interface Column {
  title: string;
  help: string;
}

export interface Row {
  /** `method` is the search term for the graphs, and `share` the relative length of the row's bar. */
  name: { text: string; method: string | null; note: string; aside: string; share: number | null };
  cells: TableCell[];
}

export type Role = "JAVA" | "NATIVE" | "KERNEL" | "UNRESOLVED" | "LOCK" | "SPINNING" | "PARKED" | "HOLDING" | "STATE";

export interface Box {
  name: string;
  role: Role;
}

/** A call tree in depth-first order, and the weighted rows that end in it. Each array is a column. */
export interface Stacks {
  /** Per node: its index in the page's `boxes`, and the distance back to its parent's index. */
  nodeBoxes: number[];
  parentOffsets: number[];
  prunedNodes: number;
  /** Per row: its innermost node, and the distance back to its call site's index. */
  ends: number[];
  siteOffsets: number[];
  /** Per row: indexes in the page's `boxes`, `threads` and `locks`, or -1. */
  leafMarkers: number[];
  threads: number[];
  locks: number[];
  /** Columns of weights. Sibling nodes are sorted by the first. */
  weights: number[][];
}

export type Unit = "NANOS" | "WAITS" | "OBSERVATIONS" | "SPINS" | "PARKS" | "CAS_FAILURES" | "SAMPLES";
export type GraphName = "wait" | "blame" | "spin" | "park" | "cas" | "cpu" | "wall" | "other";

export interface Graph {
  name: GraphName;
  /** The unit of each column of weights. */
  units: Unit[];
  stacks: Stacks;
}

export interface Bin {
  fromNanos: number;
  toNanos: number;
  waits: number;
  nanos: number;
}

export interface Lock {
  name: string;
  description: string;
  sites: Table;
  holders: Table;
  /** The explanation to show if `holders` is empty. */
  noHolders: string;
  graph: GraphName | null;
  histogram: Bin[];
  percentiles: { label: string; nanos: number }[];
  /** The mean number of waiting threads in each interval of `stepNanos`. */
  timeline: number[];
}

export interface Input {
  name: string;
  settings: { label: string; text: string }[];
  events: Table;
}

export interface ProfilePage {
  kind: "profile";
  title: string;
  headline: string;
  finding: string[];
  warnings: Warning[];
  lockTable: Table;
  otherTable: Table;
  /** The rows of `lockTable`, then those of `otherTable`. */
  locks: Lock[];
  /** The index in `locks` of the first finding. */
  firstLock: number;
  stepNanos: number;
  firstGraph: GraphName | null;
  graphs: Graph[];
  boxes: Box[];
  threads: string[];
  inputs: Input[];
}

export type Verdict = "BETTER" | "WORSE" | "INCONCLUSIVE";

export interface Measured {
  value: number;
  text: string;
}

export interface Runs {
  median: TableCell;
  runs: Measured[];
}

export interface Change {
  label: string;
  /** For a call site, the fully qualified method; `note` names the lock. */
  method: string | null;
  note: string;
  base: Runs;
  patched: Runs;
  /** The value of `change`, and an end of `interval`, is null where it is infinite. */
  change: TableCell;
  interval: { low: number | null; high: number | null; text: string } | null;
  /** Selects the color; `verdictText` is the label. */
  verdict: Verdict;
  verdictText: string;
}

export interface Side {
  name: string;
  /** Selects a color that is the same throughout the page. */
  variantIndex: number;
  runs: string[];
}

export type Trend = "GONE" | "LESS" | "NOISE" | "MORE" | "NEW";

/** The weight columns are the maximum of both sides, base and patched. The other arrays are indexed by node. */
export interface Differential {
  measure: string;
  stacks: Stacks;
  trends: Trend[];
  base: string[];
  patched: string[];
  changes: string[];
}

export interface Comparison {
  conditions: string;
  finding: string;
  base: Side;
  patched: Side;
  totals: Change[];
  /** The first table has the call sites, and may be empty. */
  tables: { title: string; rows: Change[]; omitted: number }[];
  differential: Differential | null;
  warnings: Warning[];
}

export interface Curve {
  name: string;
  variantIndex: number;
  axis: string;
  unit: string;
  steps: { at: string; runs: Runs }[];
}

export interface ComparisonPage {
  kind: "comparison";
  title: string;
  headline: string;
  finding: string[];
  comparisons: Comparison[];
  curves: Curve[];
  boxes: Box[];
}
