// The playground in real Chromium. Screenshots go to test/screenshots.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { EMPTY, type State, toFragment } from "../playground/state.js";
import { idle, serve } from "./site.js";
import { launch, PATIENCE_MS } from "./support.js";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([browser.close(), site.close()]));

/** Fails at any error on the page, and at any request but for the site's own files. */
function visit(name: string, state: Partial<State> | string, body: (page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, permissions: ["clipboard-read", "clipboard-write"], ...options });
    const faults: string[] = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      const isOwn = request.url().startsWith(site.address) && request.method() === "GET" && !request.url().includes("?");
      if (!isOwn) faults.push(`asked for ${request.url()}`);
    });
    try {
      await page.goto(site.address + (typeof state === "string" ? state : await toFragment({ ...EMPTY, ...state })));
      await idle(page);
      await body(page);
      assert.deepEqual(faults, []);
    } catch (error) {
      await screenshot(page, "failed");
      throw error;
    } finally {
      await page.close();
    }
  });
}

const screenshot = (page: Page, name: string, fullPage = false) => page.screenshot({ path: `test/screenshots/${name}.png`, fullPage });
const shows = (page: Page, id: string, text: string | RegExp) => page.locator(id).filter({ hasText: text }).first().waitFor();
const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
const source = (page: Page) => page.getByLabel("Shader source");

async function setFlags(page: Page, flags: string): Promise<void> {
  await page.getByLabel("Flags").fill(flags);
  await page.keyboard.press("Enter");
}

async function drop(page: Page, name: string, bytes: Uint8Array): Promise<void> {
  const dataTransfer = await page.evaluateHandle((file) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
    return transfer;
  }, { name, bytes: [...bytes] });
  await source(page).dispatchEvent("drop", { dataTransfer });
}

visit("the first page explains an offset, and gives bindings and host code", "", async (page) => {
  await shows(page, "#verdict", "No problems");
  await shows(page, "#why", "position is at 16 under wgsl: vec3<f32> is aligned to 16, and radius ends at 4, which leaves 12 bytes of padding.");
  await shows(page, "#bindings", "bilinear");
  await screenshot(page, "light");
  await page.locator(".cell", { hasText: "intensity" }).click();
  await shows(page, "#why", "intensity is at 44");
  await shows(page, ".cm-activeLine", "intensity");
  await page.getByLabel("Host language").selectOption("C++ with glm");
  await shows(page, "#code", "glm::vec3 colour;");
  await page.getByText("Copy code").click();
  await shows(page, "#toast", "Code copied");
  assert.match(await clipboard(page), /glm::vec3 colour;/);
});

visit("each example has its verdict", "", async (page) => {
  const expected: [string, string, string][] = [
    ["WESL: a member behind a feature", "No problems", "opacity is at 32"],
    ["GLSL: std140 beside std430", "No problems", "weights is at 8 under std430"],
    ["GLSL: an array of structs", "No problems", "tint is at 16"],
    ["HLSL: the registers of a cbuffer", "No problems", "direction is at 16 under d3d-cbuffer: it may not cross"],
    ["HLSL: particles, with bit-fields", "No problems", "velocity is at 16"],
    ["Slang: a binding that is ignored", "1 warning", "position is at 64"],
    ["SPIR-V: a wrong conversion", "1 error", ""],
  ];
  for (const [label, verdict, why] of expected) {
    await page.getByLabel("Examples").selectOption(label);
    if (why) await shows(page, "#why", why);
    await shows(page, "#verdict", verdict);
    await idle(page);
    if (/std430|cbuffer|Slang|SPIR/.test(label)) await screenshot(page, `dark-${label.slice(0, 4).toLowerCase()}`);
  }
  await page.goBack();
  await shows(page, "#verdict", "1 warning");
}, { colorScheme: "dark" });

const SMALL = "struct S { a: f32, colour: vec3f }\nfn f(s: S) -> vec3f { return s";

visit("typing brings errors, completion and hover", { text: SMALL, cursor: SMALL.length }, async (page) => {
  await shows(page, "#verdict", "error");
  await page.locator(".cm-lintRange-error, .cm-lintPoint-error").first().waitFor({ state: "attached" });
  await source(page).focus();
  await page.keyboard.type(".");
  await page.getByRole("option", { name: /^colour/ }).click();
  await page.keyboard.type("; }");
  await shows(page, "#verdict", "No problems");
  await idle(page);
  await page.locator(".token-struct").first().hover();
  await shows(page, ".cm-tooltip-hover", "size 32, align 16");
  await screenshot(page, "hover");
});

const BUFFER = "cbuffer C { float2 a; float3 b; };\nfloat4 main() : SV_Target { return a.x + b.x; }";

visit("flags and rules move a member, and a link brings all of it back", { extension: "hlsl", text: BUFFER, cursor: BUFFER.indexOf("b;") }, async (page) => {
  await shows(page, "#why", "b is at 16");
  await setFlags(page, "-spirv -fvk-use-scalar-layout");
  await shows(page, "#why", "b is at 8");
  await page.getByLabel("Compare with").selectOption("std140");
  await shows(page, "tr.differs", "b816");
  await page.getByText("Copy link").click();
  await shows(page, "#toast", "Link copied");
  const link = await clipboard(page);
  await page.goto("about:blank");
  await page.goto(link);
  await shows(page, "#why", /b is at 8.*b is at 16 under std140/);
  assert.equal(await page.getByLabel("Flags").inputValue(), "-spirv -fvk-use-scalar-layout");
});

visit("a damaged link shows an example", "#1.cut-short", async (page) => {
  await shows(page, "#why", "position is at 16");
  await shows(page, "#toast", "damaged");
});

const MARKUP = "/// <b id=bold>b</b> ![i](x.png)\nstruct S { a: f32 }";

visit("markup in a link's comments does not reach the page", { text: MARKUP }, async (page) => {
  await page.locator(".token-struct").first().hover();
  await shows(page, ".cm-tooltip-hover", "size 4");
  assert.equal(await page.locator(".cm-tooltip-hover :is(#bold, img)").count(), 0);
});

/** Its last instruction, `OpTypeVector %2 4`, names an id that nothing defines. */
const BINARY = Uint32Array.of(0x07230203, 0x10000, 0, 3, 0, 0x20011, 1, 0x20011, 5, 0x3000e, 0, 1, 0x40017, 1, 2, 4);

visit("a dropped binary is disassembled and checked", "", async (page) => {
  await drop(page, "module.SPV", new Uint8Array(BINARY.buffer));
  await shows(page, ".cm-content", "OpTypeVector");
  await shows(page, "#verdict", "1 error");
  await drop(page, "sky.frag", new TextEncoder().encode("#version 450\r\nlayout(binding = 3) uniform Sky { vec3 tint; };\r\nvoid main() {}"));
  await shows(page, "#bindings", "Sky");
});

const DEEP = `const a = ${"(".repeat(20_000)}1${")".repeat(20_000)};`;

visit("deep input gets the limit's message", { text: DEEP }, async (page) => {
  await page.locator("#problems button[title$=limit-exceeded]").first().waitFor();
});

visit("the keyboard reaches everything", "", async (page) => {
  const reached = new Set<string>();
  const focused = () => page.evaluate(() => document.activeElement?.closest("[id]")?.id);
  for (let presses = 0; presses < 100 && !reached.has("code"); presses++) {
    await page.keyboard.press("Tab");
    reached.add((await focused()) ?? "");
  }
  const controls = ["examples", "open", "theme", "share", "language", "flags", "editor", "rules", "compare", "structs", "layout", "bindings", "host", "copy", "code"];
  assert.deepEqual(controls.filter((id) => !reached.has(id)), []);
  await page.locator("#structs").getByText("Scene").press("Enter");
  await shows(page, "#layout", "176 bytes");
  assert.equal(await focused(), "structs");
});

visit("a narrow screen needs no scrolling sideways", "", async (page) => {
  await page.getByLabel("Compare with").selectOption("scalar");
  await page.locator("tr.differs").first().waitFor();
  await idle(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await screenshot(page, "narrow", true);
}, { viewport: { width: 375, height: 720 } });
