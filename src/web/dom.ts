/** The app's small vocabulary of elements. */
import { type Child, elementMaker } from "../report/elements.ts";

export const h = elementMaker(document);

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function field(label: string, control: HTMLElement, hint?: Child): HTMLElement {
  return h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));
}

/** A choice is its own value, or a pair of value and text. */
export function select(name: string, choices: readonly (string | readonly [string, string])[]): HTMLSelectElement {
  const options = choices.map((choice) => {
    const [value, text] = typeof choice === "string" ? [choice, choice] : choice;
    return h("option", { value }, text);
  });
  return h("select", { name }, options);
}

export function button(text: string, action: () => unknown): HTMLButtonElement {
  const element = h("button", { type: "button" }, text);
  element.addEventListener("click", action);
  return element;
}

const DOWNLOAD_MILLISECONDS = 60_000;

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}
