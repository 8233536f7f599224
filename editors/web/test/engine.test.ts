// The WebAssembly build at its limits, and the server's recovery from them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { MemoryFiles } from "../engine/files.js";
import { type Message, Server } from "../engine/server.js";
import { windows } from "../npm/src/disk.js";
import { SHAPES } from "./deep.js";
import { api, module } from "./support.js";

/** Input just within a limit needs the most stack. `npm test` allows as little as a browser's worker has. */
const [USUAL, DEEP] = [24, [63, 95, 126, 315, 1000, 9000]];

for (const { file, shape } of SHAPES) {
  test(`${file} never fills the stack, at any depth`, async () => {
    const check = (depth: number) => api.run(["check", "--format=json", file], { files: { [file]: shape(depth) } });
    assert.doesNotMatch((await check(USUAL)).stderr, /error/);
    for (const depth of DEEP) assert.equal((await check(depth)).stderr, "", `depth ${depth}`);
  });
}

test("a server whose stack was full says so, and goes on with the same documents", async () => {
  const files = new MemoryFiles();
  const read = files.kind.bind(files);
  let isFull = false;
  const overflow = (depth: number): number => overflow(depth + 1) + 1;
  files.kind = (path) => (isFull && path.endsWith("b.hlsli") && overflow(0) ? undefined : read(path));
  files.write("/elsewhere/b.hlsli", "static const int b = 1;");

  let hear: (message: Message) => void = () => undefined;
  const server = new Server(await module(), files, (message) => hear(message), setImmediate);
  const textDocument = { uri: "file:///p/a.hlsl", version: 1 };
  const codesAfter = (method: string, params: Message["params"]) =>
    new Promise((resolve) => {
      hear = ({ params: pushed }) => pushed?.uri === textDocument.uri && resolve((pushed.diagnostics as { code: string }[]).map(({ code }) => code));
      server.receive({ jsonrpc: "2.0", method, params });
    });
  const start = { line: 0, character: 0 };
  const insert = (text: string) => codesAfter("textDocument/didChange", { textDocument, contentChanges: [{ range: { start, end: start }, text } as object] });

  server.receive({ jsonrpc: "2.0", id: 1, method: "initialize", params: { capabilities: {} } });
  const opened = { ...textDocument, languageId: "hlsl", text: "int f() { return b; }" };
  assert.deepEqual(await codesAfter("textDocument/didOpen", { textDocument: opened }), ["undefined-name"]);
  isFull = true;
  assert.deepEqual(await insert('#include "/elsewhere/b.hlsli"\n'), ["limit-exceeded"]);
  isFull = false;
  assert.deepEqual(await insert("\n"), []);
});

test("paths of Windows come back from the engine's spelling", () => {
  assert.equal(windows.toEngine("c:\\a b\\c.hlsl"), "/C:/a b/c.hlsl");
  for (const path of ["C:\\a\\b.hlsl", "C:\\", "\\\\nas\\art\\b.hlsl", "a\\b.hlsl"]) assert.equal(windows.fromEngine(windows.toEngine(path)), path);
});
