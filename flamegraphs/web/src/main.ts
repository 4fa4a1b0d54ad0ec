import { createComparisonPage } from "./comparison/comparison.ts";
import type { Page } from "./data.ts";
import { createElement } from "./dom.ts";
import { createProfilePage } from "./profile/profile.ts";
import "./styles/page.css";
import { mountTooltip } from "./tooltip.ts";
import { ViewState } from "./view-state.ts";

const page = JSON.parse(document.getElementById("data")?.textContent ?? "") as Page;
const view = new ViewState();
const content = page.kind === "profile" ? createProfilePage(page, view) : createComparisonPage(page, view);
document.title = `${page.title} · Holdup`;
document.body.append(createElement("main", {}, ...content));
mountTooltip();
view.start();
