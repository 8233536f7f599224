import { readFileSync } from "node:fs";
import { type Browser, chromium } from "playwright-core";
import which from "which";
import { createApi } from "../npm/src/api.js";
import { wasmPath } from "../scripts/built.js";

let compiled: Promise<WebAssembly.Module> | undefined;
export const module = () => (compiled ??= WebAssembly.compile(readFileSync(wasmPath)));
export const api = createApi({ module });

/** Tests wait for states. This only ends one that would wait for ever. */
export const PATIENCE_MS = 240_000;

export function launch(): Promise<Browser> {
  const args = ["--disable-gpu", "--disable-quic"];
  return chromium.launch({ executablePath: which.sync("chromium"), args, chromiumSandbox: process.getuid?.() !== 0, timeout: PATIENCE_MS });
}
