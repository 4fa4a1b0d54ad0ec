import { type Child, createElement, setChildren } from "./dom.ts";

/** A pseudo-key whose watchers run when the window width changes. */
export const WIDTH_KEY = "width";

/** A hidden iframe has zero width, and a chart needs space for its margins. */
const MIN_WIDTH_PIXELS = 200;

/** The user's selections. They are stored in the URL fragment, so links preserve them and Back undoes them. */
export class ViewState {
  private readonly watchers: { keys: string[]; render: () => void; lastValues?: string }[] = [];
  private parameters = new URLSearchParams();

  get(key: string): string {
    return key === WIDTH_KEY ? String(document.body.clientWidth) : (this.parameters.get(key) ?? "");
  }

  has(key: string): boolean {
    return this.get(key) !== "";
  }

  /** An empty value removes its key. `replaceHistory` replaces the current history entry instead of adding one. */
  set(changes: Record<string, string>, replaceHistory = false): void {
    const previous = this.parameters.toString();
    for (const [key, value] of Object.entries(changes)) {
      if (value === "") this.parameters.delete(key);
      else this.parameters.set(key, value);
    }
    if (this.parameters.toString() === previous) return;
    this.notifyWatchers();
    history[replaceHistory ? "replaceState" : "pushState"](null, "", `#${this.parameters.toString()}`);
  }

  /** Calls `render` at startup, and whenever one of `keys` changes. */
  watch(keys: string[], render: () => void): void {
    this.watchers.push({ keys, render });
  }

  /** Creates an element that is rendered again when one of `keys` changes. `width` is 0 without `WIDTH_KEY`. */
  createSlot(selector: string, keys: string[], render: (width: number) => Child[]): HTMLElement {
    const element = createElement(selector);
    this.watch(keys, () =>
      setChildren(element, ...render(keys.includes(WIDTH_KEY) ? Math.max(MIN_WIDTH_PIXELS, element.clientWidth) : 0)),
    );
    return element;
  }

  start(): void {
    const loadFromUrl = () => {
      this.parameters = new URLSearchParams(location.hash.slice(1));
      this.notifyWatchers();
    };
    addEventListener("popstate", loadFromUrl);
    addEventListener("resize", () => this.notifyWatchers());
    loadFromUrl();
  }

  private notifyWatchers(): void {
    // Reading the width forces a layout, so read it once, before the DOM changes.
    const width = this.get(WIDTH_KEY);
    for (const watcher of this.watchers) {
      const values = JSON.stringify(watcher.keys.map((key) => (key === WIDTH_KEY ? width : this.get(key))));
      if (values !== watcher.lastValues) {
        watcher.lastValues = values;
        watcher.render();
      }
    }
  }
}
