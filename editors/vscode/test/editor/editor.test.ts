// One visit to real VS Code, in order. Screenshots go to test/screenshots.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { Session } from "./session";

let session: Session;
let hasFailed = false;

/** A module whose last instruction, `OpTypeVector %2 4`, names an id that nothing defines. */
const binary = Uint32Array.of(0x07230203, 0x10000, 0, 3, 0, 0x20011, 1, 0x20011, 5, 0x3000e, 0, 1, 0x40017, 1, 2, 4);

before(async () => {
  session = await Session.start((folder) => {
    const intruder = path.join(folder, ".vscode/intruder");
    mkdirSync(path.dirname(intruder));
    writeFileSync(intruder, '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
    writeFileSync(path.join(folder, ".vscode/settings.json"), JSON.stringify({ "shaderlens.server.path": intruder }));
    writeFileSync(path.join(folder, "module.spv"), binary);
    writeFileSync(path.join(folder, "macro.hlsl"), "#define TWICE(x) (2 * x)\nfloat f() { return TWICE(21); }\n");
    writeFileSync(path.join(folder, "draw.js"), "export const code = /* wgsl */ `const a: u32 = -1;`;\n");
  });
});

after(() => session.close());

function step(name: string, body: () => Promise<void>): void {
  test(name, async (context) => {
    if (hasFailed) {
      context.skip("it builds on a step that failed");
      return;
    }
    try {
      await body();
    } catch (error) {
      hasFailed = true;
      await session.screenshot("failed");
      throw error;
    }
  });
}

const squiggle = (kind = "error") => session.page.locator(`.editor-group-container.active .squiggly-${kind}`).first();
const line = (text: string) => session.page.locator(".view-line", { hasText: text }).first();

step("a host struct that differs is marked, and a quick fix pads it", async () => {
  await session.open("gpu.rs");
  await squiggle().waitFor();
  await session.goTo(5, 10);
  await session.quickFix("Add 12 bytes of padding before");
  await line("_pad0").waitFor();
  await squiggle().waitFor({ state: "detached" });
  await session.save();
});

step("an untrusted workspace cannot name the server", async () => {
  await session.status("Restricted Mode");
  assert(!existsSync(path.join(session.folder, ".vscode/intruder.ran")));
});

step("a squiggle appears while typing, and a quick fix clears it", async () => {
  await session.open("lights.wgsl");
  await session.goTo(3, 18);
  await session.page.keyboard.type("f");
  await squiggle().waitFor();
  await session.quickFix("Change to `vec3f`");
  await squiggle().waitFor({ state: "detached" });
  await session.save();
});

step("hover shows a layout", async () => {
  await session.goTo(1, 10);
  const hover = session.page.locator(".monaco-hover:visible", { hasText: "size 128, align 16" });
  await session.summon(hover, () => session.run("Show or Focus Hover"));
  await session.screenshot("hover");
  await session.page.keyboard.press("Escape");
});

step("a struct is copied as host code", async () => {
  await session.quickFix("Copy `Light` as");
  await session.choose("C++ with glm");
  await session.status("Copied Light");
  assert.match(await session.page.evaluate(() => navigator.clipboard.readText()), /glm::vec3 colour;/);
});

step("the layout view draws, and a click or the keyboard goes to a member", async () => {
  await session.run("shaderlens: Show Layout");
  await session.view.getByText("128 bytes").waitFor();
  assert((await session.view.locator(".cell.padding").count()) > 0);
  await session.view.locator("button.cell", { hasText: "cone" }).click();
  await session.status("Ln 5,");
  await session.view.locator("button.cell", { hasText: "radius" }).press("ArrowDown");
  await session.page.keyboard.press("Enter");
  await session.status("Ln 3,");
  await session.view.locator("tr.current").waitFor();
  await session.wideScreenshot("layout-dark");
});

step("the view follows the editor, the variant and the theme, with two rules side by side", async () => {
  await session.open("material.slang");
  await session.view.getByRole("heading", { name: "Material" }).waitFor();
  await session.view.getByLabel("Compare with").selectOption("scalar");
  await session.view.getByRole("heading", { name: "Material scalar" }).waitFor();
  await session.view.locator("tr.differs").first().waitFor();
  await session.open("material.slang");
  await session.page.locator(".statusbar").getByText("no variant").click();
  await session.choose("coated");
  await session.view.locator("button.cell", { hasText: "coat" }).first().waitFor();
  await session.run("Preferences: Toggle between Light/Dark Themes");
  await session.view.locator("body.vscode-light").waitFor();
  await session.wideScreenshot("layout-light");
  await session.setTheme("Dark High Contrast");
  await session.view.locator("body.vscode-high-contrast").waitFor();
  await session.wideScreenshot("layout-high-contrast");
  await session.setTheme("Light Modern");
  await session.view.locator("body.vscode-light").waitFor();
});

step("the view and the status bar follow shaderlens.toml on the disk", async () => {
  const settings = path.join(session.folder, "shaderlens.toml");
  const before = readFileSync(settings, "utf8");
  writeFileSync(settings, `target = "metal"\n${before}`);
  await session.view.getByRole("heading", { name: "Material metal" }).waitFor();
  await session.status("metal");
  writeFileSync(settings, before);
  await session.status("spirv");
});

step("the status bar tells how a file is compiled", async () => {
  await session.page.locator(".statusbar").getByText("slangc").click();
  await session.choose("define: CLEAR_COAT=1");
});

step("the bindings table marks a collision, and follows the target", async () => {
  await squiggle("warning").waitFor();
  await session.run("shaderlens: Show Bindings");
  await session.view.locator("tr.collides", { hasText: "normals" }).waitFor();
  await session.screenshot("bindings-light");
  await session.run("shaderlens: Select Target");
  await session.choose("hlsl");
  await session.view.getByRole("heading", { name: "Space 0" }).waitFor();
  await session.run("View: Close All Editor Groups");
});

step("a binary opens as a read-only disassembly with its errors", async () => {
  await session.open("module.spv", "module.spv.spvasm");
  await line("OpTypeVector").waitFor();
  await squiggle().waitFor();
  const refusal = session.page.locator(".monaco-editor-overlaymessage", { hasText: "read-only" });
  await session.summon(refusal, () => session.page.keyboard.type("x"));
  await session.screenshot("disassembly-light");
});

step("a binary that turns corrupt, or goes, no longer looks valid", async () => {
  writeFileSync(path.join(session.folder, "module.spv"), "spoilt");
  await line("cannot be disassembled").waitFor();
  rmSync(path.join(session.folder, "module.spv"));
  await line("no such file").waitFor();
  await session.page.getByRole("treeitem", { name: "module.spv" }).waitFor({ state: "detached" });
});

step("a shader in a string is checked", async () => {
  await session.open("draw.js");
  await squiggle().waitFor();
});

step("an action shows what a macro expands to", async () => {
  await session.open("macro.hlsl");
  await session.goTo(2, 22);
  await session.quickFix("Show what `TWICE` expands to");
  await line("(2 * 21)").waitFor();
  await session.run("View: Close All Editor Groups");
});

step("a server that crashes is started again", async () => {
  await session.open("macro.hlsl");
  await session.crashServer();
  await session.goTo(2, 20);
  await session.page.keyboard.type("missing + ");
  await squiggle().waitFor();
  await session.save();
});

step("shaderlens.toml completes its keys", async () => {
  await session.open("shaderlens.toml");
  await session.goTo(3, 1);
  const key = session.page.locator(".suggest-widget").getByText("stage", { exact: true });
  await session.summon(key, () => session.page.keyboard.press("Control+Space"));
  await session.page.keyboard.press("Escape");
});

step("a missing server is explained, and the right one starts again", async () => {
  session.setMachineSettings({ "shaderlens.server.path": path.join(session.folder, "nothing") });
  await session.page.locator(".notification-toast", { hasText: "Correct or clear the setting" }).waitFor();
  session.setMachineSettings({ "shaderlens.server.path": "/bin/true" });
  await session.page.locator(".notification-toast", { hasText: "does not answer" }).waitFor();
  session.setMachineSettings({});
  await session.open("convert.spvasm");
  await squiggle().waitFor();
  await session.run("shaderlens: Restart Server");
  await session.open("material.slang");
  await squiggle("warning").waitFor();
});

step("each folder of a workspace has its own settings", async () => {
  const shader = "#ifndef READY\n#error not ready\n#endif\nstruct S { float a; };\n";
  await session.openWorkspace({
    first: { "ready.slang": shader, "shaderlens.toml": "target = 'metal'\ndefines = { READY = 1 }\n" },
    second: { "unready.slang": shader },
  });
  await session.open("unready.slang");
  await squiggle().waitFor();
  await session.status("spirv");
  await session.page.getByRole("treeitem", { name: /^ready\.slang/ }).dblclick();
  await session.status("metal");
  await squiggle().waitFor({ state: "detached" });
});
