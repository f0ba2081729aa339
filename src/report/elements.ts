/** Pages are built from nodes, never from strings of HTML, so that users' text stays text. */
export type Child = Node | string | false | null | undefined;
export type Attributes = Readonly<Record<string, string | number>>;

export type ElementMaker = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes?: Attributes,
  ...children: readonly (Child | readonly Child[])[]
) => HTMLElementTagNameMap[Tag];

export function elementMaker(document: Document): ElementMaker {
  return (tag, attributes = {}, ...children) => {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    for (const child of children.flat()) if (child) element.append(child);
    return element;
  };
}
