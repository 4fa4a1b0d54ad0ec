import { getAt } from "../arrays.ts";
import type { Graph, GraphName, ProfilePage } from "../data.ts";
import { createButton, createElement } from "../dom.ts";
import { CallTree } from "../flame/call-tree.ts";
import { getColorCategory, isAlwaysVisible } from "../flame/colors.ts";
import { createGraphLegend, FlameGraph, type FlameGraphModel } from "../flame/flame-graph.ts";
import { type FlameNode, FlameTree } from "../flame/flame-tree.ts";
import { formatAmount } from "../format.ts";
import { createCheckbox, createToolbar } from "../toolbar.ts";
import type { ViewState } from "../view-state.ts";

export const LOCK_KEY = "lock";
export const ONLY_LOCK_KEY = "only";
export const ZOOM_KEYS = { graph: "zoom", waiting: "waiting-zoom", holding: "holding-zoom" };
export const SHAPE_KEYS = ["callers", "hide", "threads"];
const GRAPH_KEY = "graph";

const CAPTIONS: Record<GraphName, [title: string, description: string]> = {
  wait: ["Wait", "Time spent waiting for locks, by the waiter's stack."],
  blame: ["Blame", "The waiting that each holder caused, by what the holder was doing meanwhile."],
  spin: ["Spin", "The part of the waiting that was spent spinning."],
  park: ["Park", "The part of the waiting that was spent asleep."],
  cas: ["CAS failures", "Compare-and-sets that failed and were tried again."],
  cpu: ["CPU", "Samples of running threads. A stack that was waiting ends in its lock."],
  wall: ["Wall", "Samples of threads whether running or not. A stack that was waiting ends in its lock."],
  other: ["Resources", "Time spent waiting for pools, queues and futures. It is not in the lock totals."],
};

/** The flame graphs of a profile, with the toolbar's options applied. A call tree is indexed when first shown. */
export class ProfileGraphs {
  private readonly trees = new Map<Graph, CallTree>();
  private readonly page: ProfilePage;
  private readonly view: ViewState;

  constructor(page: ProfilePage, view: ViewState) {
    this.page = page;
    this.view = view;
  }

  /** The index of the selected lock, which defaults to that of the first finding. */
  get selectedLock(): number {
    const selectedIndex = Number.parseInt(this.view.get(LOCK_KEY), 10);
    return this.page.locks[selectedIndex] ? selectedIndex : this.page.firstLock;
  }

  createModel(name: GraphName | null | undefined, lock?: number): FlameGraphModel | null {
    const graph = this.findGraph(name);
    if (!graph) return null;
    const formatAmounts = (flameNode: FlameNode) =>
      graph.units.map((unit, column) => formatAmount(getAt(flameNode.weights, column), unit));
    const flameTree = new FlameTree(this.getCallTree(graph), {
      lock,
      inverted: this.view.has("callers"),
      hideLockFrames: this.view.has("hide"),
      threads: this.view.has("threads") ? this.page.threads : undefined,
    });
    return {
      flameTree,
      column: 0,
      getColorCategory: (flameNode) => getColorCategory(flameTree, flameNode),
      isAlwaysVisible: (flameNode) => isAlwaysVisible(flameTree, flameNode),
      formatWeight: (flameNode) => formatAmounts(flameNode).join(" · "),
      getTooltipLines: (flameNode, shares) => [
        [CAPTIONS[graph.name][0], formatAmounts(flameNode).join(" · ")],
        ...shares,
      ],
    };
  }

  createToolbar(): HTMLElement {
    const zoomKeys = Object.values(ZOOM_KEYS);
    return createToolbar(
      this.view,
      createCheckbox(
        this.view,
        "callers",
        "Callers",
        "Start from the innermost frame, and show who called it",
        zoomKeys,
      ),
      createCheckbox(this.view, "hide", "Hide lock machinery", "End each waiting stack at its call site", zoomKeys),
      this.page.threads.length > 1 && createCheckbox(this.view, "threads", "By thread", "Split by thread", zoomKeys),
    );
  }

  /** Creates the section for the whole program, with a tab per measure. */
  createSection(): HTMLElement {
    const { page, view } = this;
    const getSelectedGraph = () =>
      this.findGraph(view.get(GRAPH_KEY))?.name ?? page.firstGraph ?? getAt(page.graphs, 0).name;
    const createTab = ({ name }: Graph) => {
      const onSelect = () => view.set({ [GRAPH_KEY]: name, [ZOOM_KEYS.graph]: "" });
      return createButton(
        "button",
        { id: `tab-${name}`, "aria-pressed": name === getSelectedGraph() },
        onSelect,
        CAPTIONS[name][0],
      );
    };
    const lockName = view.createSlot("span", [LOCK_KEY], () => [`Only ${page.locks[this.selectedLock]?.name ?? ""}`]);
    const onlyLockCheckbox = createCheckbox(view, ONLY_LOCK_KEY, lockName, "Keep only the chosen lock", [
      ZOOM_KEYS.graph,
    ]);
    const keys = [GRAPH_KEY, ONLY_LOCK_KEY, LOCK_KEY, ...SHAPE_KEYS];
    const flameGraph = new FlameGraph("graph", view, ZOOM_KEYS.graph, keys, () =>
      this.createModel(getSelectedGraph(), view.has(ONLY_LOCK_KEY) ? this.selectedLock : undefined),
    );
    return createElement(
      "section.card",
      {},
      createElement("h2", {}, "Flame graphs"),
      createElement(
        "div.tabs",
        {},
        view.createSlot("nav", [GRAPH_KEY], () => page.graphs.map(createTab)),
        page.locks.length > 0 && onlyLockCheckbox,
      ),
      view.createSlot("p.caption", [GRAPH_KEY], () => [CAPTIONS[getSelectedGraph()][1]]),
      view.createSlot("div", keys, () => [createGraphLegend(flameGraph)]),
      flameGraph.element,
    );
  }

  private findGraph(name: string | null | undefined): Graph | undefined {
    return this.page.graphs.find((graph) => graph.name === name);
  }

  private getCallTree(graph: Graph): CallTree {
    const tree = this.trees.get(graph) ?? new CallTree(graph.stacks, this.page.boxes);
    this.trees.set(graph, tree);
    return tree;
  }
}
