// Draws a file's bindings, a table for each set.

import type { Binding } from "../protocol";
import { drawBasis } from "./basis";
import { element, link, table, tableRow } from "./dom";

export function drawBindings(bindings: Binding[]): Node[] {
  if (bindings.length === 0) return [element("p", "quiet", "This file binds no resources.")];
  const sets = [...new Set(bindings.map(({ set }) => set))].sort((a, b) => (a ?? Infinity) - (b ?? Infinity));
  const tables = sets.map((set) => drawSet(set, bindings.filter((binding) => binding.set === set)));
  return [...tables, ...drawBasis(bindings.map(({ basis }) => basis))];
}

function drawSet(set: number | null, bindings: Binding[]): HTMLElement {
  bindings.sort((a, b) => (a.register ?? "").localeCompare(b.register ?? "") || (a.binding ?? 0) - (b.binding ?? 0));
  const heading = element("h2", "", set === null ? "In no set" : `${bindings[0]?.register ? "Space" : "Set"} ${set}`);
  return element("section", "", heading, table(["binding", "name", "kind", "entry point"], bindings.map(drawRow)));
}

function drawRow({ binding, register, name, location, kind, count, entry_point, collides }: Binding): HTMLTableRowElement {
  return tableRow(collides ? "collides" : "", [
    register ? `${register}${binding ?? ""}` : (binding ?? ""),
    element("span", "", link("name", name, location), element("strong", "", collides ? " collides" : "")),
    count === 1 ? kind : `${kind} × ${count || "any"}`,
    element("span", "quiet", entry_point ?? ""),
  ]);
}
