import assert from "node:assert/strict";
import { test } from "node:test";
import type { ByteRange, Member } from "../../src/protocol";
import { fields, rows } from "../../src/webview/bytes";

function member(name: string, offset: number, size: number, more: Partial<Member> = {}): Member {
  return { name, type: "T", offset, size, align: 4, members: [], ...more };
}

function draw(size: number, members: Member[], padding: ByteRange[] = []): string[] {
  const struct = { name: "S", rules: "wgsl", size, align: 16, members, padding, holder: null, unknown: null };
  return rows(struct).map(({ offset, cells, repeats }) => {
    const bytes = cells.map(({ field, size }) => (field === "padding" ? "." : String(field)).repeat(size));
    return `${offset} ${bytes.join("")}${repeats ? ` +${repeats}` : ""}`;
  });
}

test("bytes that no member owns are padding", () => {
  assert.deepEqual(draw(32, [member("a", 0, 4), member("b", 16, 12)]), ["0 0000............", "16 111111111111...."]);
});

test("a member continues on the next row", () => {
  assert.deepEqual(draw(20, [member("a", 0, 8), member("b", 8, 12)]), ["0 0000000011111111", "16 1111"]);
});

test("a matrix stays whole and a huge array folds", () => {
  assert.equal(draw(64, [member("m", 0, 64)]).length, 4);
  assert.deepEqual(draw(2 ** 32, [member("a", 0, 2 ** 32)]), [`0 0000000000000000 +${2 ** 28 - 1}`]);
});

test("padding inside an array shows, and its rows fold", () => {
  const padding = Array.from({ length: 8 }, (_, index) => ({ offset: index * 16 + 4, size: 12 }));
  assert.deepEqual(draw(128, [member("a", 0, 128, { stride: 16 })], padding), ["0 0000............ +7"]);
});

test("a nested struct opens up and an array of structs does not", () => {
  const members = [member("x", 4, 4)];
  const found = fields([member("inner", 16, 8, { members }), member("list", 32, 16, { members, stride: 8 })]);
  assert.deepEqual(found.map(({ path, offset }) => [path, offset]), [["inner.x", 20], ["list", 32]]);
});

test("an array whose elements take two rows each folds too", () => {
  const padding = Array.from({ length: 500 }, (_, index) => ({ offset: index * 32 + 4, size: 12 }));
  const drawn = draw(16_000, [member("a", 0, 16_000, { stride: 32 })], padding);
  assert.deepEqual([drawn.length, drawn.at(-1)], [8, "112 0000000000000000 +992"]);
});
