import type { Page, Warning } from "./data.ts";
import { type Child, createElement } from "./dom.ts";

export function createHeader({ title, headline, finding }: Page, ...children: Child[]): HTMLElement {
  return createElement(
    "header",
    {},
    createElement("p.page-title", {}, createElement("b", {}, "Holdup"), createElement("span", {}, title)),
    createElement(
      "div.finding",
      {},
      createElement("h1", {}, headline),
      ...finding.map((text) => createElement("p", {}, text)),
    ),
    ...children,
  );
}

export function createWarningList(warnings: Warning[]): Child {
  const items = warnings.map(({ code, message }) => createElement("li", { "data-code": code }, message));
  return items.length > 0 && createElement("ul.warnings", { "aria-label": "Warnings" }, ...items);
}
