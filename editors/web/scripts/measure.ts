// Prints the playground's size, its time to the first diagnostics, and the time of a keystroke in both builds.

import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { MemoryFiles } from "../engine/files.js";
import { type Message, Server } from "../engine/server.js";
import { bodies } from "../npm/src/stdio.js";
import { serve } from "../test/site.js";
import { launch, module } from "../test/support.js";
import { programPath } from "./built.js";

const [LOADS, KEYSTROKES, FUNCTIONS] = [7, 400, 500];
const median = (times: number[]) => (times.sort((a, b) => a - b)[times.length >> 1] ?? NaN).toFixed(2);

function printSizes(): void {
  for (const name of readdirSync("dist/playground/assets")) {
    const bytes = readFileSync(path.join("dist/playground/assets", name));
    const [plain, gzip, brotli] = [bytes, gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)].map(({ length }) => Math.round(length / 1000));
    console.log(`${name}: ${plain} kB, gzip ${gzip} kB, Brotli ${brotli} kB`);
  }
}

/** From the start of the navigation, with an empty cache. */
async function printFirstDiagnostics(address: string): Promise<void> {
  const [browser, times] = [await launch(), [] as number[]];
  while (times.length < LOADS) {
    const page = await browser.newPage();
    await page.goto(address, { waitUntil: "commit" });
    const shown = await page.waitForFunction(() => document.querySelector("#verdict.good") && performance.now());
    times.push(Number(await shown.jsonValue()));
    await page.close();
  }
  await browser.close();
  console.log(`first diagnostics: ${median(times)} ms`);
}

interface Connection {
  send: (message: Message) => void;
  close: () => void;
}

function native(hear: (message: Message) => void): Connection {
  const { stdin, stdout } = spawn(programPath, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  void (async () => {
    for await (const body of bodies(stdout)) hear(JSON.parse(body) as Message);
  })();
  const frame = (body: string) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
  return { send: (message) => stdin.write(frame(JSON.stringify(message))), close: () => stdin.end() };
}

const wasm = await module();

function portable(hear: (message: Message) => void): Connection {
  const server = new Server(wasm, new MemoryFiles(), hear, setImmediate);
  return { send: (message) => server.receive(message), close: () => undefined };
}

/** From an edit in the first function's body, to the diagnostics for it. */
async function keystroke(connect: typeof native, uri: string, text: string): Promise<string> {
  let wake: (message: Message) => void = () => undefined;
  const { send, close } = connect((message) => wake(message));
  const exchange = (message: Message, isAnswer: (answer: Message) => boolean) =>
    new Promise<void>((resolve) => {
      wake = (answer) => isAnswer(answer) && resolve();
      send({ jsonrpc: "2.0", ...message });
    });
  const isFor = (version: number) => (answer: Message) => answer.params?.version === version;
  await exchange({ id: 1, method: "initialize", params: { capabilities: {} } }, ({ id }) => id === 1);
  const opened = { uri, languageId: "", version: 0, text };
  await exchange({ method: "textDocument/didOpen", params: { textDocument: opened } }, isFor(0));
  const times = [];
  const character = text.indexOf("1.0");
  for (let version = 1; version <= KEYSTROKES; version++) {
    const change = { range: { start: { line: 0, character }, end: { line: 0, character: character + 1 } }, text: String(version % 10) };
    const [start, textDocument] = [performance.now(), { uri, version }];
    await exchange({ method: "textDocument/didChange", params: { textDocument, contentChanges: [change] } }, isFor(version));
    times.push(performance.now() - start);
  }
  close();
  return median(times);
}

const site = await serve();
await printFirstDiagnostics(site.address);
await site.close();

const empty = mkdtempSync(path.join(tmpdir(), "shaderlens-"));
for (const extension of ["wgsl", "slang", "hlsl", "glsl"]) {
  const [head, local] = extension === "wgsl" ? ["fn NAME(x: f32) -> f32", "let"] : ["float NAME(float x)", "float"];
  const one = (_: unknown, index: number) => `${head.replace("NAME", `f${index}`)} { ${local} a = x * 1.0;\n  ${local} b = sin(a) + cos(x);\n  return max(a, b);\n}\n`;
  // Without a caller, each WGSL function would have a hint, and sending those would be most of the time.
  const calls = Array.from({ length: FUNCTIONS }, (_, index) => `_ = f${index}(1);\n`).join("");
  const main = extension === "wgsl" ? `@compute @workgroup_size(1) fn main() {\n${calls}}\n` : "";
  const [uri, text] = [pathToFileURL(path.join(empty, `a.${extension}`)).href, Array.from({ length: FUNCTIONS }, one).join("") + main];
  console.log(`keystroke in ${extension}: native ${await keystroke(native, uri, text)} ms, WebAssembly ${await keystroke(portable, uri, text)} ms`);
}
rmSync(empty, { recursive: true });
printSizes();
