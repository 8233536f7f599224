// A Vite plugin: an imported shader is checked, and becomes a module with its text and its layouts.

import { readFile, writeFile } from "node:fs/promises";
import * as path from "node:path";
import * as vite from "vite";
import { check, emit, ShaderError } from "./node.js";
import type { Diagnostic, Options } from "./types.js";

export interface PluginOptions extends Omit<Options, "files" | "directory" | "onRead"> {
  /** Which imports are shaders. */
  include?: RegExp;
  /** Whether `a.wgsl.ts` is written beside `a.wgsl`, where TypeScript finds the types of the import. It is by default. */
  types?: boolean;
}

const SHADERS = /\.(wgsl|wesl|slang|hlsl|glsl|vert|frag|comp|geom|tesc|tese|spvasm)$/i;
const HEADER = "// Written by shaderlens/vite, for the types of the shader beside it.\n";
/** The numbers are the specification's. With them the module also loads where there is no WebGPU. */
const STAGES = "const GPUShaderStage = { VERTEX: 1, FRAGMENT: 2, COMPUTE: 4 };\n";

function describe({ file, line, column, code, message, help }: Diagnostic, root: string): string {
  return `${path.relative(root, path.resolve(root, file))}:${line}:${column}: ${message} [${code}]${help ? `\nhelp: ${help}` : ""}`;
}

async function frameOf(file: string, { line, column, end_line, end_column }: Diagnostic): Promise<string> {
  const text = (await readFile(file, "utf8")).split(/\r\n?|\n/)[line - 1] ?? "";
  const width = end_line === line ? Math.max(1, end_column - column) : 1;
  const indent = text.slice(0, column - 1).replace(/[^\t]/g, " ");
  return `${line} | ${text}\n${" ".repeat(String(line).length)} | ${indent}${"^".repeat(width)}`;
}

/** The whole module, else the structs alone, else nothing: some shaders have no layout that can be written. */
async function layouts(file: string, options: Options, warn: (message: string) => void): Promise<string> {
  for (const module of [true, false]) {
    try {
      const code = await emit(file, { ...options, to: "typescript", module });
      return code.includes("GPUShaderStage.") ? code.replace(/^(\/\/\/.*\n)*/, `$&${STAGES}`) : code;
    } catch (error) {
      if (!(error instanceof ShaderError)) throw error;
      if (module) warn(error.message);
    }
  }
  return "";
}

/** A file of that name that we did not write is left alone. */
async function writeTypes(shader: string, code: string, warn: (message: string) => void): Promise<void> {
  const [file, text] = [`${shader}.ts`, `${HEADER}${code}\ndeclare const $source: string;\nexport default $source;\n`];
  const old = await readFile(file, "utf8").catch(() => HEADER);
  if (!old.startsWith(HEADER.trimEnd())) warn(`${file} is left alone, since this plugin did not write it`);
  else if (old !== text) await writeFile(file, text).catch((error: unknown) => warn(String(error)));
}

async function withoutTypes(code: string, file: string): Promise<string> {
  // Vite has oxc from version 8 on, and esbuild before.
  const transforms: Partial<Record<string, unknown>> = vite;
  const transform = (transforms.transformWithOxc ?? transforms.transformWithEsbuild) as typeof vite.transformWithOxc;
  return (await transform(code, `${file}.ts`)).code;
}

export default function shaderlens({ include = SHADERS, types = true, ...given }: PluginOptions = {}): vite.Plugin {
  let root = process.cwd();
  /** By module that has an error: the files that its check read. Vite updates no module that has never loaded. */
  const failed = new Map<string, Set<string>>();
  return {
    name: "shaderlens",
    enforce: "pre",
    configResolved(config) {
      root = config.root;
    },
    async transform(source, id) {
      const [file = id, query = ""] = id.split("?");
      if (file.startsWith("\0") || file.search(include) < 0) return null;
      const read = new Set<string>();
      const options = { ...given, directory: root, onRead: (one: string) => read.add(vite.normalizePath(one)) };
      failed.set(id, read);
      const diagnostics = await check(file, options);
      for (const one of read) this.addWatchFile(one);

      const warn = (message: string) => this.warn(message);
      for (const warning of diagnostics.filter(({ severity }) => severity === "warning")) warn(describe(warning, root));
      const errors = diagnostics.filter(({ severity }) => severity === "error");
      if (errors[0]) {
        const loc = { file: path.resolve(root, errors[0].file), line: errors[0].line, column: errors[0].column };
        const message = errors.map((error) => describe(error, root)).join("\n");
        this.error({ message, id: loc.file, loc, frame: await frameOf(loc.file, errors[0]), stack: "" });
      }
      failed.delete(id);
      // These are checked, and stay what Vite makes of them.
      if (/(^|&)(raw|url|inline)\b/.test(query)) return null;

      const code = await layouts(file, options, warn);
      if (types && !file.includes("/node_modules/")) await writeTypes(file, code, warn);
      return { code: `${await withoutTypes(code, file)}\nexport default ${JSON.stringify(source)};\n`, map: { mappings: "" } };
    },
    hotUpdate({ file }) {
      if ([...failed.values()].some((read) => read.has(file))) this.environment.hot.send({ type: "full-reload" });
    },
  };
}
