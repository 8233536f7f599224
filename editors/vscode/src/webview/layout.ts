// Draws a struct as bytes, with a table of its members.

import type { Struct } from "../protocol";
import { drawBasis } from "./basis";
import { type Cell, type Field, fields, ROW, type Row, rows } from "./bytes";
import { element, link, table, tableRow } from "./dom";
import type { Cursor } from "./messages";

export const RULES = ["wgsl", "std140", "std430", "scalar", "d3d-cbuffer", "d3d-structured", "metal", "cuda", "c"];
const COLOURS = 6;

export function drawLayout(structs: Struct[], cursor?: Cursor): Node[] {
  const known = structs.filter(({ size }) => size !== null);
  const drawn = element("div", "structs", ...structs.map((struct) => drawStruct(struct, cursor, known.length > 1)));
  return known.length > 1 ? [drawDifferences(known, cursor), drawn] : [drawn];
}

function isAt({ member: { location } }: Field, cursor?: Cursor): boolean {
  return location?.uri === cursor?.uri && location?.range.start.line === cursor?.line && cursor !== undefined;
}

/** Each member's offset under each set of rules. */
function drawDifferences(structs: Struct[], cursor?: Cursor): HTMLElement {
  const columns = structs.map(({ members }) => new Map(fields(members).map((field) => [field.path, field])));
  const row = (name: Node | string, numbers: (number | undefined)[], className: string) => {
    const differs = new Set(numbers).size > 1;
    const cells = [name, ...numbers.map((number) => number ?? ""), element("strong", "", differs ? "differs" : "")];
    return tableRow(`${className} ${differs ? "differs" : ""}`, cells);
  };
  const members = [...(columns[0]?.values() ?? [])].map((field) =>
    row(link("name", field.path, field.member.location), columns.map((column) => column.get(field.path)?.offset), isAt(field, cursor) ? "current" : ""),
  );
  const sizes = row(element("span", "quiet", "(size)"), structs.map(({ size }) => size ?? undefined), "");
  return element("section", "", table(["offset of", ...structs.map(({ rules }) => rules), ""], [...members, sizes]));
}

function drawStruct(struct: Struct, cursor: Cursor | undefined, isCompared: boolean): HTMLElement {
  const rules = element("span", "quiet", struct.holder ? ` ${struct.rules}, in ${struct.holder.replaceAll("`", "")}` : ` ${struct.rules}`);
  const heading = element("h2", "", link("name", struct.name, struct.location), rules);
  if (struct.size === null) {
    return element("section", "", heading, element("p", "quiet", `The layout is unknown: ${struct.unknown ?? ""}`));
  }
  const padding = struct.padding_bytes;
  const summary = `${struct.size} bytes, ${padding ? `${padding} of` : "no"} padding, align ${struct.align ?? 1}`;
  const members = fields(struct.members);
  const map = element("div", "bytes", ...ruler(), ...rows(struct).flatMap((row) => drawRow(row, members, cursor)));
  // In a comparison the table of differences marks the row.
  const list = drawMembers(members, isCompared ? undefined : cursor);
  return element("section", "", heading, element("p", "summary", summary), map, list, ...drawBasis([struct.basis]));
}

function spanning(columns: number, cell: HTMLElement): HTMLElement {
  cell.style.gridColumnEnd = `span ${columns}`;
  return cell;
}

function ruler(): HTMLElement[] {
  return [element("span", "offset"), ...[0, 4, 8, 12].map((byte) => spanning(4, element("span", "tick", `+${byte}`)))];
}

function drawRow({ offset, cells, repeats }: Row, members: Field[], cursor?: Cursor): HTMLElement[] {
  const drawn = [element("span", "offset", String(offset)), ...cells.map((cell) => drawCell(cell, members, cursor))];
  if (repeats === 0) return drawn;
  return [...drawn, element("span", "offset", "⋮"), spanning(ROW, element("span", "more", `${repeats} more rows`))];
}

function drawCell({ offset, size, field }: Cell, members: Field[], cursor?: Cursor): HTMLElement {
  const owner = field === "padding" ? undefined : members[field];
  if (field === "padding" || !owner) {
    const padding = element("span", "cell padding");
    padding.title = `padding: bytes ${offset} to ${offset + size - 1}`;
    return spanning(size, padding);
  }
  const isFirst = offset === owner.offset;
  const cell = link(`cell ${colour(field)}`, isFirst ? owner.path : "", owner.member.location);
  cell.title = cell.ariaLabel = `${owner.path}: ${owner.member.type}, ${owner.size} bytes at ${owner.offset}`;
  cell.classList.toggle("at-cursor", isAt(owner, cursor));
  cell.tabIndex = isFirst ? 0 : -1;
  return spanning(size, cell);
}

function colour(field: number): string {
  return `colour-${field % COLOURS}`;
}

function drawMembers(members: Field[], cursor?: Cursor): HTMLElement {
  const row = (field: Field, index: number, className: string) => {
    const { offset, size, path, member } = field;
    const stride = typeof member.stride === "number" ? `, stride ${member.stride}` : "";
    const type = element("span", "quiet", member.type + stride + (member.runtime_sized ? ", runtime-sized" : ""));
    return tableRow(className, [offset, size, member.align, link(`name swatch ${colour(index)}`, path, member.location), type]);
  };
  // An array of structs is followed by the members of its first element.
  const rowsOf = (field: Field, index: number) => [
    row(field, index, isAt(field, cursor) ? "current" : ""),
    ...fields(field.member.members, field.offset, `${field.path}[0].`, field.member.location).map((inner) => row(inner, index, "")),
  ];
  return table(["offset", "size", "align", "member", "type"], members.flatMap(rowsOf));
}
