// Draws a struct as bytes, with a table of its members.

import type { Struct } from "../protocol";
import { drawBasis } from "./basis";
import { type Cell, type Field, fields, ROW, type Row, rows } from "./bytes";
import { element, host, link, send, table, tableRow } from "./dom";

const RULES = ["wgsl", "std140", "std430", "scalar", "d3d-cbuffer", "d3d-structured", "metal", "cuda", "c"];
const COLOURS = 6;

export function drawLayout(structs: Struct[]): Node[] {
  return [element("div", "structs", ...structs.map(drawStruct)), comparison];
}

const comparison = (() => {
  const select = element("select", "", new Option("nothing", ""), ...RULES.map((rules) => new Option(rules)));
  select.value = host.getState()?.compareWith ?? "";
  select.addEventListener("change", () => send({ kind: "refresh", ...host.setState({ compareWith: select.value }) }));
  return element("label", "compare", "Compare with ", select);
})();

function drawStruct(struct: Struct): HTMLElement {
  const rules = element("span", "quiet", struct.holder ? ` ${struct.rules}, in ${struct.holder.replaceAll("`", "")}` : ` ${struct.rules}`);
  const heading = element("h2", "", link("name", struct.name, struct.location), rules);
  if (struct.size === null) {
    return element("section", "", heading, element("p", "quiet", `The layout is unknown: ${struct.unknown ?? ""}`));
  }
  const padding = struct.padding_bytes;
  const summary = `${struct.size} bytes, ${padding ? `${padding} of` : "no"} padding, align ${struct.align ?? 1}`;
  const members = fields(struct.members);
  const map = element("div", "bytes", ...ruler(), ...rows(struct).flatMap((row) => drawRow(row, members)));
  return element("section", "", heading, element("p", "summary", summary), map, drawMembers(members), ...drawBasis([struct.basis]));
}

function spanning(columns: number, cell: HTMLElement): HTMLElement {
  cell.style.gridColumnEnd = `span ${columns}`;
  return cell;
}

function ruler(): HTMLElement[] {
  return [element("span", "offset"), ...[0, 4, 8, 12].map((byte) => spanning(4, element("span", "tick", `+${byte}`)))];
}

function drawRow({ offset, cells, repeats }: Row, members: Field[]): HTMLElement[] {
  const drawn = [element("span", "offset", String(offset)), ...cells.map((cell) => drawCell(cell, members))];
  if (repeats === 0) return drawn;
  return [...drawn, element("span", "offset", "⋮"), spanning(ROW, element("span", "more", `${repeats} more rows like it`))];
}

function drawCell({ offset, size, field }: Cell, members: Field[]): HTMLElement {
  const owner = field === "padding" ? undefined : members[field];
  if (field === "padding" || !owner) {
    const padding = element("span", "cell padding");
    padding.title = `padding: bytes ${offset} to ${offset + size - 1}`;
    return spanning(size, padding);
  }
  const isFirst = offset === owner.offset;
  const cell = link(`cell ${colour(field)}`, isFirst ? owner.path : "", owner.member.location);
  cell.title = cell.ariaLabel = `${owner.path}: ${owner.member.type}, ${owner.size} bytes at ${owner.offset}`;
  cell.tabIndex = isFirst ? 0 : -1;
  return spanning(size, cell);
}

function colour(field: number): string {
  return `colour-${field % COLOURS}`;
}

function drawMembers(members: Field[]): HTMLElement {
  const row = ({ offset, size, path, member }: Field, index: number) => {
    const name = link(`name swatch ${colour(index)}`, path, member.location);
    const type = typeof member.stride === "number" ? `${member.type}, stride ${member.stride}` : member.type;
    return tableRow("", [offset, size, name, element("span", "quiet", type)]);
  };
  return table(["offset", "size", "member", "type"], members.map(row));
}
