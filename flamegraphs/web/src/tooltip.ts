import { createElement, setChildren } from "./dom.ts";

export interface TooltipContent {
  title: string;
  lines: (readonly [label: string, text: string])[];
}

const GAP_PIXELS = 14;
const element = createElement("div.tooltip", { role: "status", hidden: "" });

export function mountTooltip(): void {
  document.body.append(element);
  addEventListener("popstate", hideTooltip);
  addEventListener("pointerdown", hideTooltip, { capture: true });
}

/** Shows the tooltip next to `point`: below it if it fits the viewport, and otherwise above. */
export function showTooltip(content: TooltipContent, point: { clientX: number; clientY: number }): void {
  const lines = content.lines.flatMap(([label, text]) => [
    createElement("dt", {}, label),
    createElement("dd", {}, text),
  ]);
  setChildren(element, createElement("strong", {}, content.title), createElement("dl", {}, ...lines)).hidden = false;
  const left = Math.min(point.clientX + GAP_PIXELS, document.body.clientWidth - element.offsetWidth - GAP_PIXELS);
  const fitsBelow = point.clientY + GAP_PIXELS + element.offsetHeight < innerHeight;
  const top = fitsBelow ? point.clientY + GAP_PIXELS : point.clientY - GAP_PIXELS - element.offsetHeight;
  element.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
}

export function hideTooltip(): void {
  element.hidden = true;
}

export function attachTooltip(target: Element, getContent: (event: MouseEvent) => TooltipContent): void {
  const show = (event: Event) => showTooltip(getContent(event as MouseEvent), event as MouseEvent);
  target.addEventListener("pointermove", show);
  target.addEventListener("pointerdown", show);
  // After a tap the pointer leaves at once, so the tooltip stays until the next tap.
  target.addEventListener("pointerleave", (event) => {
    if ((event as PointerEvent).pointerType !== "touch") hideTooltip();
  });
}
