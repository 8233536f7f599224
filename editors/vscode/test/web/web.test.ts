// The extension's browser entry, in the web worker of real VS Code. It needs `npm run package -- web`.

import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { Session } from "../editor/session";

const MAIN = '#include "common.hlsli"\ncbuffer Frame { Wind wind; };\nfloat4 main() : SV_Target { return wind.speed + gust; }\n';

test("the WebAssembly server serves a workspace that is not on the browser's disk", async (context) => {
  const session = await Session.start((folder) => {
    writeFileSync(path.join(folder, "main.hlsl"), MAIN);
    writeFileSync(path.join(folder, "common.hlsli"), "struct Wind { float2 speed2; float3 way; float speed; };\n");
  }, "web");
  context.after(() => session.close());
  const { page } = session;
  const squiggles = page.locator(".editor-group-container.active .squiggly-error");
  try {
    // The one error is `gust`, so the header was found although it is not open.
    await session.open("main.hlsl");
    await page.locator('[id="status.problems"] a[aria-label^="Errors: 1"]').waitFor();
    await squiggles.first().waitFor();
    await session.goTo(3, 49);
    await page.keyboard.type("1; } //");
    await squiggles.first().waitFor({ state: "detached" });

    await session.goTo(2, 18);
    await page.keyboard.press("F12");
    await page.locator('.editor-group-container.active .monaco-editor[data-uri$="/common.hlsli"] .view-line').first().waitFor();

    await session.open("lights.wgsl");
    await session.run("shaderlens: Show Layout");
    await session.view.getByText("128 bytes").waitFor();
    await session.view.locator(".cell", { hasText: "direction" }).click();
    await session.status("Ln 4,");
  } finally {
    await session.screenshot("web");
  }
});
