// Builds shaderlens-PLATFORM.vsix, with the server inside. The platform is this machine's unless one is given.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";
import { bundledPath, repository, serverPath } from "./server";

function licences(folder: string): string {
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return files.map((file) => readFileSync(path.join(folder, file), "utf8")).join("\n");
}

const target = process.argv[2] ?? `${process.platform}-${process.arch}`;
const options = { bundle: true, minify: true, target: "es2022", metafile: true } as const;

rmSync("dist", { recursive: true, force: true });
buildSync({ ...options, entryPoints: ["src/webview/main.ts"], outfile: "dist/webview.js" });
const { metafile } = buildSync({
  ...options,
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  platform: "node",
  external: ["vscode"],
});
cpSync(serverPath, bundledPath, { dereference: true });

const libraries = new Set(Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
const notices = [...libraries].map((folder) => `\n\n# ${path.basename(folder)}\n\n${licences(folder)}`);
writeFileSync("dist/LICENSE.txt", licences(repository) + notices.join(""));

void createVSIX({
  target,
  packagePath: `shaderlens-${target}.vsix`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
