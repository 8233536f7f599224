// Cuts a struct into rows of bytes.

import type { ByteRange, Member, Struct } from "../protocol";

export const ROW = 16;

/** A member that is drawn as one: the members of a nested struct stand for it, and an array stays whole. */
export interface Field extends ByteRange {
  path: string;
  member: Member;
}

/** Bytes of one row that belong to the field with this index, or that are padding. */
export interface Cell extends ByteRange {
  field: number | "padding";
}

/** `repeats` counts the rows after this one that look the same, and are left out. */
export interface Row {
  offset: number;
  cells: Cell[];
  repeats: number;
}

/** A member of a nested struct leads to the declaration of the member that holds it. */
export function fields(members: Member[], base = 0, prefix = "", outer?: Member["location"]): Field[] {
  return members.flatMap((own) => {
    const member = { ...own, location: own.location ?? outer };
    const [offset, path] = [base + member.offset, prefix + member.name];
    const isStruct = member.members.length > 0 && typeof member.stride !== "number";
    return isStruct ? fields(member.members, offset, `${path}.`, member.location) : [{ offset, size: member.size, path, member }];
  });
}

function unused(struct: Struct): ByteRange[] {
  return struct.gaps ?? struct.padding;
}

function end(range: ByteRange): number {
  return range.offset + range.size;
}

/** The struct from first byte to last, cut wherever the owner changes. */
function runs(struct: Struct): Cell[] {
  const owners = fields(struct.members);
  const edges = [...owners, ...unused(struct)].flatMap((range) => [range.offset, end(range)]);
  const cuts = [...new Set([0, struct.size ?? 0, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((next, index) => {
    const offset = cuts[index] ?? 0;
    const holds = (range: ByteRange) => range.offset <= offset && offset < end(range);
    const field = unused(struct).some(holds) ? -1 : owners.findIndex(holds);
    return { offset, size: next - offset, field: field < 0 ? "padding" : field };
  });
}

function looksLike(row: Row, other: Row): boolean {
  const look = ({ cells }: Row) => cells.map(({ field, size }) => `${field} ${size}`).join();
  return look(row) === look(other);
}

/** Rows in a run longer than this are folded: a 4 by 4 matrix stays whole. */
const MAX_ALIKE = 4;

export function rows(struct: Struct): Row[] {
  const cut: Row[] = [];
  for (const run of runs(struct)) {
    for (let offset = run.offset; offset < end(run); ) {
      const column = offset % ROW;
      const size = Math.min(ROW - column, end(run) - offset);
      const repeats = size === ROW ? Math.floor((end(run) - offset) / ROW) - 1 : 0;
      if (column === 0) cut.push({ offset, cells: [], repeats });
      cut.at(-1)?.cells.push({ offset, size, field: run.field });
      offset += size + repeats * ROW;
    }
  }
  const folded: Row[] = [];
  for (const row of cut) {
    const last = folded.at(-1);
    if (last && looksLike(last, row)) last.repeats += 1 + row.repeats;
    else folded.push(row);
  }
  return foldArrays(folded.flatMap((row) => (row.repeats < MAX_ALIKE ? unfold(row) : [row])));
}

/** Of one member, as of an array whose elements take several rows each. */
const MAX_ROWS_OF_A_MEMBER = 8;

function foldArrays(all: Row[]): Row[] {
  const owners = (row: Row) => [...new Set(row.cells.map(({ field }) => field).filter((field) => field !== "padding"))];
  const kept: Row[] = [];
  let [owner, count] = [-1, 0];
  for (const row of all) {
    const [only = owner, other] = owners(row);
    [owner, count] = other === undefined ? [only, only === owner ? count + 1 : 1] : [-1, 0];
    const last = kept.at(-1);
    if (last && count > MAX_ROWS_OF_A_MEMBER) last.repeats += 1 + row.repeats;
    else kept.push(row);
  }
  return kept;
}

function unfold({ offset, cells, repeats }: Row): Row[] {
  return Array.from({ length: repeats + 1 }, (_, index) => ({
    offset: offset + index * ROW,
    cells: cells.map((cell) => ({ ...cell, offset: cell.offset + index * ROW })),
    repeats: 0,
  }));
}
