// The built playground, on loopback.

import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { build, preview } from "vite";

export async function serve(): Promise<{ address: string; close: () => Promise<void> }> {
  const config = { configFile: fileURLToPath(new URL("../vite.config.ts", import.meta.url)), logLevel: "warn" } as const;
  await build(config);
  // Not at the root, as on most static hosts.
  const server = await preview({ ...config, base: "/shaderlens/", preview: { host: "127.0.0.1", port: 0 } });
  return { address: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}

export async function idle(page: Page): Promise<void> {
  await page.locator("body[aria-busy=false]").waitFor();
}
