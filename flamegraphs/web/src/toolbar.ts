import { type Child, createElement } from "./dom.ts";
import type { ViewState } from "./view-state.ts";

export const SEARCH_KEY = "search";
export const UNFOLDED_KEY = "unfolded";

/** Creates the controls that are shared by all graphs on the page. */
export function createToolbar(view: ViewState, ...controls: Child[]): HTMLElement {
  const unfoldCheckbox = createCheckbox(
    view,
    UNFOLDED_KEY,
    "Every frame",
    "Do not fold long runs of frames that have one callee",
  );
  return createElement(
    "div.toolbar",
    { role: "group", "aria-label": "Graph options" },
    createSearchBox(view),
    ...controls,
    unfoldCheckbox,
  );
}

/** `resetKeys` are the state keys that a change invalidates, such as the zoom into a tree that changes shape. */
export function createCheckbox(
  view: ViewState,
  key: string,
  label: Child,
  help: string,
  resetKeys: string[] = [],
): HTMLElement {
  const input = createElement("input", { type: "checkbox", id: key }) as HTMLInputElement;
  input.addEventListener("change", () =>
    view.set({ ...createResetChanges(resetKeys), [key]: input.checked ? "1" : "" }),
  );
  view.watch([key], () => (input.checked = view.has(key)));
  return createElement("label.switch", { title: help }, input, label);
}

export function createResetChanges(keys: string[]): Record<string, string> {
  return Object.fromEntries(keys.map((key) => [key, ""]));
}

/** Toggles search highlighting for exactly `method`. */
export function toggleSearch(view: ViewState, method: string | null): void {
  const term = `"${method}"`;
  if (method !== null) view.set({ [SEARCH_KEY]: view.get(SEARCH_KEY) === term ? "" : term });
}

function createSearchBox(view: ViewState): HTMLElement {
  const input = createElement("input", {
    type: "search",
    id: SEARCH_KEY,
    placeholder: "Search the graphs  /",
    "aria-label": "Search the graphs",
    autocomplete: "off",
    spellcheck: false,
  }) as HTMLInputElement;
  // Consecutive keystrokes share one history entry.
  let isTyping = false;
  input.addEventListener("input", () => {
    view.set({ [SEARCH_KEY]: input.value }, isTyping);
    isTyping = true;
  });
  input.addEventListener("blur", () => (isTyping = false));
  addEventListener("popstate", () => (isTyping = false));
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== input) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
  view.watch([SEARCH_KEY], () => (input.value = view.get(SEARCH_KEY)));
  return input;
}
