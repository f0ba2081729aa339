import { counted } from "../numeric/format.ts";
import { listed, shortened } from "../report/stories/wording.ts";
import { button, h } from "./dom.ts";

export interface Checklist {
  readonly element: HTMLElement;
  chosen(): string[];
  /** Hides these names, which then count as not chosen. */
  exclude(names: readonly string[]): void;
}

/** A folded list of columns with a box for each, which says what is chosen. */
export function checklist(title: string, names: readonly string[], isChosen: (j: number) => boolean): Checklist {
  const boxes = names.map((_, j) => Object.assign(h("input", { type: "checkbox" }), { checked: isChosen(j) }));
  const labels = names.map((name, j) => h("label", {}, boxes[j], shortened(name)));
  const chosen = (): string[] => names.filter((_, j) => boxes[j].checked && !boxes[j].disabled);
  const summary = h("span");
  const summarise = (): void => {
    const picked = chosen();
    summary.textContent = picked.length > 3 ? counted(picked.length, "column") : listed(picked) || "none";
  };
  const setAll = (checked: boolean) => () => {
    for (const box of boxes) box.checked = checked;
    element.dispatchEvent(new Event("change"));
  };
  const element = h(
    "details",
    { class: "checklist" },
    h("summary", {}, h("b", {}, `${title}: `), summary),
    h("div", { class: "boxes", role: "group", "aria-label": title }, labels),
    h("div", { class: "row" }, button("All", setAll(true)), button("None", setAll(false))),
  );
  element.addEventListener("change", summarise);
  summarise();
  return {
    element,
    chosen,
    exclude(excluded) {
      const hidden = new Set(excluded);
      for (const [j, name] of names.entries()) labels[j].hidden = boxes[j].disabled = hidden.has(name);
      summarise();
    },
  };
}
