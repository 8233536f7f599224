// Says in words why a member lies where it does. It only describes the server's numbers, and computes no layout.

import type { Member, Struct } from "../../vscode/src/protocol.js";

const REGISTER = 16;
const roundUp = (value: number, step: number) => Math.ceil(value / step) * step;
const bytes = (count: number) => (count === 1 ? "1 byte" : `${count} bytes`);

function reason({ rules }: Struct, member: Member, before: Member | undefined): string {
  if (!before) return member.offset === 0 ? "it comes first." : "it comes first, at an offset that was stated.";
  const end = before.offset + before.size;
  const gap = member.offset - end;
  if (gap < 0) return `that is before the end of \`${before.name}\`.`;
  if (gap === 0) return `it follows \`${before.name}\` with no padding.`;
  const padded = `\`${before.name}\` ends at ${end}, which leaves ${bytes(gap)} of padding.`;
  if (member.offset === roundUp(end, member.align)) return `\`${member.type}\` is aligned to ${member.align}, and ${padded}`;
  const isVector = member.stride === undefined && member.members.length === 0;
  const wouldCross = member.size <= REGISTER && (roundUp(end, member.align) % REGISTER) + member.size > REGISTER;
  const isMovedOn = member.offset === roundUp(end, REGISTER) && (rules === "d3d-cbuffer" || rules.includes("relaxed"));
  return isVector && wouldCross && isMovedOn ? `it may not cross a 16-byte boundary, and ${padded}` : padded;
}

/** Code stands between backticks. */
export function explain(struct: Struct, name: string): string | undefined {
  const index = struct.members.findIndex((member) => member.name === name);
  const member = struct.members[index];
  if (!member) return undefined;
  const stride = member.stride === undefined ? "" : ` Its elements are ${bytes(member.stride)} apart.`;
  return `\`${name}\` is at ${member.offset} under ${struct.rules}: ${reason(struct, member, struct.members[index - 1])}${stride}`;
}
