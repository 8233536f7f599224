// The npm packages, installed in an empty folder outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";
import { bodies } from "../npm/src/stdio.js";
import { repository } from "../scripts/built.js";
import { launch, PATIENCE_MS } from "./support.js";

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "shader léns ")));
const inside = (name: string) => path.join(folder, name);
const write = (name: string, text: string) => writeFileSync(inside(name), text);
const run = (program: string, ...args: string[]) => spawnSync(program, args, { cwd: folder, encoding: "utf8" });
const command = inside("node_modules/.bin/shaderlens");
const WRONG = "const a: u32 = -1;\n";

function install(which: "portable" | "native"): void {
  const packed = execFileSync("npm", ["run", "--silent", "package", "--", which], { encoding: "utf8" }).trim();
  execFileSync("npm", ["install", "--offline", "--legacy-peer-deps", "--no-audit", "--no-fund", path.join(repository, "target/packages", packed)], { cwd: folder });
}

write("package.json", '{ "private": true, "type": "module" }');
write("wrong.wgsl", WRONG);
cpSync(path.join(repository, "examples/lights.wgsl"), inside("lights.wgsl"));
install("portable");
after(() => rmSync(folder, { recursive: true }));

function testCommandAndServer(build: string): void {
  test(`the ${build} command checks, lays out and formats`, () => {
    assert.match(run(command, "layout", "lights.wgsl", "Light").stdout, /size 48, align 16/);
    assert.deepEqual([["check", "lights.wgsl"], ["check", "."], ["check", "--nonsense"]].map((args) => run(command, ...args).status), [0, 1, 2]);
    write("untidy.wgsl", "const a=1;\r\n");
    assert.equal(run(command, "fmt", "untidy.wgsl").status, 0);
    assert.equal(readFileSync(inside("untidy.wgsl"), "utf8"), "const a = 1;\r\n");
  });

  test(`the ${build} server pushes an error, and ends when it is told to`, { timeout: PATIENCE_MS }, async () => {
    const server = spawn(command, ["lsp", "--stdio"], { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
    const exited = once(server, "exit");
    const send = (message: object) => {
      const body = JSON.stringify({ jsonrpc: "2.0", ...message });
      server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    };
    const textDocument = { uri: pathToFileURL(inside("é.wgsl")).href, languageId: "wgsl", version: 1, text: WRONG };
    let errors = 0;
    send({ id: 1, method: "initialize", params: { capabilities: {} } });
    for await (const body of bodies(server.stdout)) {
      const { id, params } = JSON.parse(body) as { id?: number; params?: { diagnostics?: { severity: number }[] } };
      if (id === 1) send({ method: "textDocument/didOpen", params: { textDocument } });
      if (id === 2) send({ method: "exit" });
      if (!params?.diagnostics) continue;
      errors = params.diagnostics.filter(({ severity }) => severity === 1).length;
      send({ id: 2, method: "shutdown" });
    }
    assert.deepEqual([errors, (await exited)[0]], [1, 0]);
  });
}

testCommandAndServer("WebAssembly");

test("the command prefers the native package", () => {
  // Only the native program gets as far as looking for the formatter.
  write("a.hlsl", "void f() {}");
  const refusal = () => run(command, "fmt", "--check", "--clang-format=./absent", "a.hlsl").stderr;
  assert.match(refusal(), /WebAssembly/);
  install("native");
  assert.doesNotMatch(refusal(), /WebAssembly/);
});

testCommandAndServer("native");

function typeCheck(file: string, module: "nodenext" | "preserve"): string {
  const flags = ["--strict", "--noEmit", "--module", module, "--target", "es2022", "--skipLibCheck", "false"];
  return run(path.resolve("node_modules/.bin/tsc"), ...flags, file).stdout;
}

test("the API reads the disk or memory, and has types", () => {
  mkdirSync(inside("include"));
  write("include/size.hlsli", "#define SIZE COUNT");
  write("sized.hlsl", "#include <size.hlsli>\ncbuffer C { float4 a[SIZE]; };");
  write("use.ts", `import { check, emit, reflect, ShaderError } from "shaderlens";
    const [wrong] = await check("wrong.wgsl");
    const { structs } = await reflect("sized.hlsl", { searchPaths: ["include"], defines: ["COUNT=3"] });
    const code: string = await emit("a.wgsl", { to: "rust", files: { "a.wgsl": "struct InMemory { a: f32 }" } });
    const refusal = await reflect("wrong.wgsl").catch((error: unknown) => error instanceof ShaderError);
    console.log(wrong?.file, wrong?.line, structs[0]?.size, code.includes("pub struct InMemory"), refusal);
    // @ts-expect-error: there is no such language
    export const never = () => emit("a.wgsl", { to: "cobol" });`);
  assert.equal(typeCheck("use.ts", "nodenext"), "");
  const { stdout, stderr } = run(path.resolve("node_modules/.bin/tsx"), "use.ts");
  assert.equal(stdout.replace(/\p{Cc}\[\d+m/gu, "") + stderr, "wrong.wgsl 1 48 true true\n");
});

test("Vite gives an import its typed layouts, shows errors in the overlay, and bundles the API", async (context) => {
  symlinkSync(path.resolve("node_modules/vite"), inside("node_modules/vite"));
  write("vite.config.js", 'import shaderlens from "shaderlens/vite";\nexport default { plugins: [shaderlens()] };');
  write("index.html", '<body><script type="module" src="./main.ts"></script></body>');
  write("tint.glsl", "struct Tint { float a; vec3 b; };");
  write("sky.frag", '#version 450\n#include "tint.glsl"\nlayout(binding = 0) uniform Sky { Tint tint; };\nvoid main() {}');
  write("main.ts", `import { check } from "shaderlens";
    import code, { Light } from "./lights.wgsl";
    import { Sky } from "./sky.frag";
    const offset: 16 = Light.offsets.position;
    const found = await check("a.wgsl", { files: { "a.wgsl": code + "const a = b;" } });
    document.body.append([offset, Sky.size, found[0]?.code].join(" "));`);
  const [config, local] = [{ root: folder, logLevel: "silent" } as const, { host: "127.0.0.1", port: 0 }];
  const browser = await launch();
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);

  await build(config);
  assert.equal(typeCheck("main.ts", "preserve"), "");
  const built = await preview({ ...config, preview: local });
  context.after(() => built.close());
  await page.goto(built.resolvedUrls?.local[0] ?? "");
  await page.getByText("16 32 undefined-name").waitFor();

  write("tint.glsl", "struct Tint { float a; vec5 b; };");
  await assert.rejects(build(config), /tint\.glsl:1:24/);
  const development = await (await createServer({ ...config, server: { ...local, watch: null } })).listen();
  context.after(() => development.close());
  // The test reports each change itself, since a watcher may start after it.
  const change = (text: string) => {
    write("tint.glsl", text);
    development.watcher.emit("change", inside("tint.glsl"));
  };
  await page.goto(development.resolvedUrls?.local[0] ?? "");
  await page.locator("vite-error-overlay .message-body", { hasText: "tint.glsl:1:24" }).waitFor();
  change("struct Tint { float a; };");
  await page.getByText("16 16 undefined-name").waitFor();
});
