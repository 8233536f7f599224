// Builds elements. Names from shaders only ever become text nodes or attribute values, never markup.

import type { Location } from "vscode-languageclient";

declare global {
  interface DocumentEventMap {
    /** A link was followed. The page around the views shows the place. */
    reveal: CustomEvent<Location>;
  }
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

/** A button that shows a place in the source. */
export function link(className: string, text: string, location: Location | null | undefined): HTMLButtonElement {
  const button = element("button", className, text);
  if (location) button.addEventListener("click", () => button.dispatchEvent(new CustomEvent("reveal", { bubbles: true, detail: location })));
  return button;
}

export function table(headings: string[], rows: HTMLTableRowElement[]): HTMLTableElement {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  return element("table", "", element("thead", "", head), element("tbody", "", ...rows));
}

export function tableRow(className: string, cells: (Node | string | number)[]): HTMLTableRowElement {
  const cell = (content: Node | string | number) =>
    typeof content === "number" ? element("td", "number", String(content)) : element("td", "", content);
  return element("tr", className, ...cells.map(cell));
}
