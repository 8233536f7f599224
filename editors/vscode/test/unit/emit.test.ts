// The TypeScript that `shaderlens emit` writes: strictly typed, and right to the byte.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { serverPath } from "../../scripts/server";

const shader = `
  struct Light { radius: f32, colour: vec3f, id: i32 }
  struct Array { buffer: u32, turn: mat2x2f, lights: array<Light, 2>, rest: array<vec3u> }`;

const user = `
  import { Array_ as Scene } from "./scene";
  const buffer = new ArrayBuffer(Scene.offsets.rest + 2 * Scene.strides.rest);
  const scene = Scene.views(buffer);
  scene.buffer[0] = 7;
  scene.turn.set([1, 2, 3, 4]);
  scene.lights[1].colour[2] = 0.5;
  scene.lights[1].id[0] = -1;
  scene.rest[scene.rest.length - 2] = 9;
  console.log(JSON.stringify([...new Uint8Array(buffer)]));`;

test("emitted TypeScript passes tsc --strict, and writes the bytes that the shader reads", (context) => {
  const cwd = mkdtempSync(path.join(tmpdir(), "shaderlens-"));
  context.after(() => rmSync(cwd, { recursive: true }));
  const flags = ["emit", "--to=typescript", "--language=wgsl", "-"];
  writeFileSync(path.join(cwd, "scene.ts"), execFileSync(serverPath, flags, { input: shader }));
  writeFileSync(path.join(cwd, "user.ts"), user);
  const compile = [require.resolve("typescript/bin/tsc"), "--strict", "--module", "commonjs", "--skipLibCheck", "user.ts"];
  execFileSync(process.execPath, compile, { cwd, stdio: "inherit" });

  const expected = Buffer.alloc(128);
  expected.writeUInt32LE(7, 0);
  [1, 2, 3, 4].forEach((value, index) => expected.writeFloatLE(value, 8 + 4 * index));
  expected.writeFloatLE(0.5, 32 + 32 + 16 + 8);
  expected.writeInt32LE(-1, 32 + 32 + 28);
  expected.writeUInt32LE(9, 96 + 16 + 8);
  assert.deepEqual(JSON.parse(execFileSync(process.execPath, ["user.js"], { cwd, encoding: "utf8" })), [...expected]);
});
