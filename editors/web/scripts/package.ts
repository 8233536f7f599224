// Packs npm packages into target/packages.
//
//   portable   `shaderlens`: the WebAssembly build with its API, Vite plugin and command
//   native     `shaderlens-PLATFORM`: this machine's program, which the command prefers
//
// With no argument it packs both. With `--for-registry` the first depends on the second, which only works once those
// are published: until then npm would look for names that anyone could take.

import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import ts from "typescript";
import manifest from "../npm/package.json";
import { programName, programPath, repository, wasmPath } from "./built.js";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"];
const version = /^version = "(.+)"/m.exec(readFileSync(path.join(repository, "Cargo.toml"), "utf8"))?.[1];
const destination = path.join(repository, "target/packages");

function pack(fields: { name: string; [key: string]: unknown }, fill: (folder: string) => void): void {
  const folder = path.resolve("dist", fields.name);
  rmSync(folder, { recursive: true, force: true });
  for (const made of [folder, destination]) mkdirSync(made, { recursive: true });
  for (const file of ["LICENSE-MIT", "LICENSE-APACHE", "NOTICE"]) cpSync(path.join(repository, file), path.join(folder, file));
  writeFileSync(path.join(folder, "package.json"), `${JSON.stringify({ ...fields, version }, null, 2)}\n`);
  fill(folder);
  execSync("npm pack --loglevel=warn", { cwd: folder, stdio: "inherit", env: { ...process.env, npm_config_pack_destination: destination } });
}

function writeDeclarations(entryPoints: string[], outDir: string): void {
  const { options } = ts.convertCompilerOptionsFromJson(
    { declaration: true, emitDeclarationOnly: true, noCheck: true, strict: true, module: "preserve", types: ["node"], rootDir: ".", outDir },
    process.cwd(),
  );
  if (ts.createProgram(entryPoints, options).emit().emitSkipped) throw new Error("the declarations were not written");
}

function packPortable(forRegistry: boolean): void {
  const optionalDependencies = forRegistry ? Object.fromEntries(PLATFORMS.map((name) => [`shaderlens-${name}`, version])) : undefined;
  pack({ ...manifest, optionalDependencies }, (outdir) => {
    const common = { bundle: true, format: "esm", target: "es2022", outdir } as const;
    const source = (name: string) => `npm/src/${name}.ts`;
    buildSync({ ...common, entryPoints: ["node", "vite", "bin"].map(source), platform: "node", splitting: true, external: ["vite"] });
    buildSync({ ...common, entryPoints: [source("browser")] });
    writeDeclarations(["node", "vite"].map(source), path.join(outdir, "types"));
    cpSync(wasmPath, path.join(outdir, "shaderlens.wasm"));
    cpSync("npm/README.md", path.join(outdir, "README.md"));
  });
}

function packNative(): void {
  const { platform, arch } = process;
  const fields = {
    name: `shaderlens-${platform}-${arch}`,
    description: `The shaderlens program for ${platform} on ${arch}`,
    license: manifest.license,
    os: [platform],
    cpu: [arch],
    libc: platform === "linux" ? ["glibc"] : undefined,
    preferUnplugged: true,
  };
  pack(fields, (folder) => cpSync(programPath, path.join(folder, programName), { dereference: true }));
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { "for-registry": { type: "boolean", default: false } } });
for (const which of positionals.length > 0 ? positionals : ["portable", "native"]) {
  if (which === "portable") packPortable(values["for-registry"]);
  else if (which === "native") packNative();
  else throw new Error(`there is no package \`${which}\`: name \`portable\` or \`native\``);
}
