export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | null>;

/** Creates an element from `tag.class.class`. Strings become text nodes, so a name is never parsed as markup. */
export function createElement(selector: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  const [tag = "div", ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(name, String(value));
  }
  return setChildren(element, ...children);
}

/** Replaces the children of `parent`, and moves the keyboard focus to the new element with the same id. */
export function setChildren(parent: HTMLElement, ...children: Child[]): HTMLElement {
  const focusedId = parent.contains(document.activeElement) ? document.activeElement?.id : undefined;
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
  if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
  return parent;
}

export function createButton(selector: string, attributes: Attributes, onClick: () => void, ...children: Child[]) {
  const element = createElement(selector, { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** Lets a long `name` wrap before a dot instead of within a word. */
export function insertWordBreaks(name: string): Child[] {
  return name.split(/(?=\.)/).flatMap((part) => [part, createElement("wbr")]);
}

export function createLegend(entries: Iterable<readonly [color: string, label: string]>): HTMLElement {
  const items = Array.from(entries, ([color, label]) =>
    createElement("li", {}, createElement("i", { "data-tone": color }), label),
  );
  return createElement("ul.legend", { "aria-label": "Legend" }, ...items);
}
