// Builds shaderlens-PLATFORM.vsix, with the server inside. The platform is this machine's unless one is given.
// The platform `web` holds the WebAssembly build in place of a program.

import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";
import manifest from "../package.json";
import { bundledPath, repository, serverPath } from "./server";

function licences(folder: string): string {
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return files.map((file) => readFileSync(path.join(folder, file), "utf8")).join("\n");
}

const target = process.argv[2] ?? `${process.platform}-${process.arch}`;
const options = { bundle: true, minify: true, target: "es2022", metafile: true } as const;

rmSync("dist", { recursive: true, force: true });
buildSync({ ...options, entryPoints: ["src/webview/main.ts"], outfile: "dist/webview.js" });
const bundles = [
  buildSync({ ...options, entryPoints: ["src/desktop.ts"], outfile: "dist/extension.js", platform: "node", external: ["vscode"] }),
  buildSync({ ...options, entryPoints: ["src/browser.ts"], outfile: "dist/browser.js", format: "cjs", external: ["vscode"] }),
];
if (target === "web") {
  buildSync({ ...options, entryPoints: ["../web/engine/worker.ts"], outfile: "dist/worker.js" });
  cpSync(path.join(repository, "target/shaderlens.wasm"), "dist/shaderlens.wasm");
} else {
  cpSync(serverPath, bundledPath, { dereference: true });
}

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const libraries = new Set(inputs.flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
const notices = [...libraries].map((folder) => `\n\n# ${path.basename(folder)}\n\n${licences(folder)}`);
writeFileSync("dist/LICENSE.txt", licences(repository) + notices.join(""));

/** A copy whose manifest has only the browser's entry, so that an editor with a remote machine runs it in the browser too. */
function stageForWeb(): string {
  const folder = mkdtempSync(path.join(tmpdir(), "shaderlens-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  cpSync(".", folder, { recursive: true, filter: (file) => !/^(node_modules|test|dist.extension\.js|.*\.vsix)$/.test(file) });
  writeFileSync(path.join(folder, "package.json"), JSON.stringify({ ...manifest, main: undefined, extensionKind: undefined }));
  return folder;
}

void createVSIX({
  target,
  cwd: target === "web" ? stageForWeb() : process.cwd(),
  packagePath: path.resolve(`shaderlens-${target}.vsix`),
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
