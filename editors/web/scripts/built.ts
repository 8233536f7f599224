// Where the things are that Cargo has built.

import * as path from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));
export const programName = process.platform === "win32" ? "shaderlens.exe" : "shaderlens";
export const programPath = path.resolve(repository, process.env.SHADERLENS_BIN ?? `target/release/${programName}`);
export const wasmPath = path.join(repository, "target/shaderlens.wasm");
/** Without the command line and the grammars of host languages. */
export const playgroundWasmPath = path.join(repository, "target/playground.wasm");
