/** A story as elements, for a report's file and for the browser app alike. */

import { plot } from "@observablehq/plot";
import { type ElementMaker, elementMaker } from "./elements.ts";
import type { IllustratedStory, PageSection } from "./illustrations/illustration.ts";
import { type Figure, PANEL } from "./plots/frame.ts";
import type { DataTable } from "./stories/story.ts";
import { withMinus } from "./stories/wording.ts";

export interface Canvas {
  readonly document: Document;
  /** True on a live page, where plots answer the pointer. */
  readonly interactive?: boolean;
}

/** A hundredth of a pixel is finer than any printer, and full precision would triple the file. */
function roundCoordinates(svg: Element): void {
  for (const name of ["cx", "cy", "d"]) {
    for (const shape of svg.querySelectorAll(`[${name}]`)) {
      shape.setAttribute(name, (shape.getAttribute(name) ?? "").replace(/(\.\d\d)\d+(?![\de])/g, "$1"));
    }
  }
}

export function drawPlot({ plot: options, tip }: Figure, { document, interactive }: Canvas): Element {
  const marks = [...options.marks, interactive ? tip?.() : null];
  const svg = plot({ ...PANEL, ...options, marks, className: "plot", document });
  svg.querySelector("style")?.remove();
  for (const name of ["font-family", "font-size"]) svg.removeAttribute(name);
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", "Plot");
  roundCoordinates(svg);
  return svg;
}

export function figureElement(figure: Figure, canvas: Canvas): HTMLElement {
  const h = elementMaker(canvas.document);
  const { title, legend, note } = figure;

  const swatches = legend?.map(({ label, colour, shape = "dot" }) =>
    h("li", {}, h("i", { class: shape, style: `background:${colour}` }), label),
  );
  return h(
    "figure",
    {},
    h("figcaption", {}, title),
    drawPlot(figure, canvas),
    swatches && h("ul", { class: "legend" }, swatches),
    note && h("p", { class: "note" }, note),
  );
}

function holdsWords({ head, textColumns = 1, sentences = false }: DataTable, column: number): boolean {
  return column < textColumns || (sentences && column === head.length - 1);
}

export function tableElement(data: DataTable, h: ElementMaker): HTMLElement {
  const { caption, head, rows, folded } = data;
  const line = (tag: "th" | "td", cells: readonly string[]): HTMLElement =>
    h(
      "tr",
      {},
      cells.map((cell, j) => h(tag, holdsWords(data, j) ? { class: "words" } : {}, cell)),
    );
  const body = rows.map((cells) => line("td", cells));
  const table = h(
    "table",
    {},
    caption && h("caption", {}, caption),
    h("thead", {}, line("th", head)),
    h("tbody", {}, body),
  );
  const scroller = h("div", { class: "scroller", tabindex: 0 }, table);
  return folded ? h("details", {}, h("summary", {}, folded), scroller) : scroller;
}

/** Words may be the user's, and keep their hyphens. */
function withMinusSigns(table: DataTable): DataTable {
  const rows = table.rows.map((row) => row.map((cell, j) => (holdsWords(table, j) ? cell : withMinus(cell))));
  return { ...table, rows };
}

function listElement(items: readonly string[], h: ElementMaker): HTMLElement | null {
  const entries = items.map((item) => h("li", {}, item));
  return items.length > 0 ? h("ul", {}, entries) : null;
}

function sectionElement(
  { title, text, points = [], figures = [], tables = [] }: PageSection,
  canvas: Canvas,
): HTMLElement {
  const h = elementMaker(canvas.document);
  const panels = figures.map((figure) => figureElement(figure, canvas));
  return h(
    "section",
    {},
    h("h2", {}, title),
    text && h("p", {}, text),
    panels.length > 0 && h("div", { class: "panels" }, panels),
    tables.map((table) => tableElement(withMinusSigns(table), h)),
    listElement(points, h),
  );
}

export function storyElement(
  { command, finding, details = [], facts, warnings, sections }: IllustratedStory,
  canvas: Canvas,
): HTMLElement {
  const h = elementMaker(canvas.document);
  const figures = facts.map(({ label, value, detail }) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, h("b", {}, withMinus(value)), detail)),
  );
  return h(
    "article",
    {},
    h(
      "header",
      {},
      h("p", { class: "command" }, `fewdim ${command}`),
      h("h1", {}, finding),
      details.length > 0 && h("p", { class: "lead" }, details.join(" ")),
      figures.length > 0 && h("dl", { class: "facts" }, figures),
    ),
    warnings.length > 0 && h("aside", { class: "warnings" }, h("h2", {}, "Warnings"), listElement(warnings, h)),
    sections.map((section) => sectionElement(section, canvas)),
  );
}
