import { illustratedStory } from "../report/illustrations/index.ts";
import { storyElement } from "../report/layout.ts";
import { reportPage } from "../report/page.ts";
import type { Reportable } from "../report/stories/index.ts";
import { button, byId, download, h } from "./dom.ts";

export interface Extras {
  readonly downloads?: readonly HTMLElement[];
  readonly explorer?: HTMLElement;
}

export function clearResult(): void {
  byId("result").replaceChildren();
}

/** Shows the report's own story, with live plots. `stem` starts the names of downloads. */
export function showResult(result: Reportable, stem: string, { downloads = [], explorer }: Extras = {}): void {
  const article = storyElement(illustratedStory(result), { document, interactive: true });
  const buttons = [
    button("Report", () => download(`${stem}-report.html`, reportPage(result, document))),
    ...downloads,
    button("Result as JSON", () => download(`${stem}-result.json`, `${JSON.stringify(result)}\n`)),
  ];
  const bar = h("div", { class: "row downloads", role: "group", "aria-label": "Download" }, "Download", buttons);
  article.querySelector("header")?.append(bar);
  if (explorer) article.lastElementChild?.before(explorer);
  byId("result").replaceChildren(article);
  byId("result").focus({ preventScroll: true });
  byId("result").scrollIntoView();
}
