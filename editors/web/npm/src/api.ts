// The API, as calls of the command line, so that the two cannot disagree.

import { runCommand } from "../../engine/command.js";
import { type Files, MemoryFiles } from "../../engine/files.js";
import type { Api, Diagnostic, Options, Output, Reflection } from "./types.js";

export interface Platform {
  module: () => Promise<WebAssembly.Module>;
  disk?: {
    files: Files;
    /** From a path of this system to the engine's spelling, and back. */
    toEngine: (path: string) => string;
    fromEngine: (path: string) => string;
    absolute: (path: string) => string;
  };
}

/** The message is what the command wrote to standard error. */
export class ShaderError extends Error {
  override name = "ShaderError";

  constructor(readonly output: Output) {
    super(output.stderr.trim());
  }
}

const MEMORY_ROOT = "/project";
const unchanged = (path: string) => path;

function inMemory(contents: NonNullable<Options["files"]>): NonNullable<Platform["disk"]> {
  const absolute = (path: string) => {
    const parts: string[] = [];
    for (const part of (path.startsWith("/") ? path : `${MEMORY_ROOT}/${path}`).split("/")) {
      if (part === "..") parts.pop();
      else if (part !== "." && part !== "") parts.push(part);
    }
    return `/${parts.join("/")}`;
  };
  const files = new MemoryFiles();
  for (const [path, content] of Object.entries(contents)) files.write(absolute(path), content);
  return { files, absolute, toEngine: unchanged, fromEngine: unchanged };
}

function flags(values: Record<string, string | string[] | undefined>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => [value ?? []].flat().map((one) => `${flag}=${one}`));
}

class Stream {
  private readonly decoder = new TextDecoder();
  text = "";
  readonly write = (bytes: Uint8Array) => void (this.text += this.decoder.decode(bytes, { stream: true }));
}

export function createApi(platform: Platform): Api {
  let module: Promise<WebAssembly.Module> | undefined;

  const run: Api["run"] = async (args, { files: contents, directory = ".", onRead } = {}) => {
    const disk = contents ? inMemory(contents) : platform.disk;
    if (!disk) throw new TypeError("there is no disk here: pass the shaders as `files`");
    const read = (path: string) => {
      onRead?.(disk.fromEngine(path));
      return disk.files.read(path);
    };
    const [stdout, stderr] = [new Stream(), new Stream()];
    module ??= platform.module().catch((error: unknown) => {
      module = undefined;
      throw error;
    });
    const status = await runCommand(await module, {
      args,
      directory: disk.toEngine(disk.absolute(directory)),
      files: Object.assign(Object.create(disk.files) as Files, { read }),
      stdin: () => new Uint8Array(),
      stdout: stdout.write,
      stderr: stderr.write,
    });
    return { status, stdout: stdout.text, stderr: stderr.text };
  };

  const spelling = ({ files }: Options) => (files || !platform.disk ? { toEngine: unchanged, fromEngine: unchanged } : platform.disk);

  /** Rejects if the exit status is above `worstStatus`. */
  async function output(command: string[], operands: string[], options: Options, worstStatus: number): Promise<string> {
    const { toEngine } = spelling(options);
    const shader = flags({
      "--language": options.language,
      "--flags": options.flags,
      "-I": options.searchPaths?.map(toEngine),
      "-D": options.defines,
      "--compiler": options.compiler,
      "--target": options.target,
      "--target-env": options.targetEnv,
      "--dialect": options.dialect,
      "--entry": options.entry,
      "--stage": options.stage,
      "--variant": options.variant,
      "--deny": options.deny,
      "--allow": options.allow,
    });
    const result = await run([...command, ...shader, "--", ...operands.map(toEngine)], options);
    if (result.status > worstStatus) throw new ShaderError(result);
    return result.stdout;
  }

  return {
    run,
    async check(paths, options = {}) {
      const json = await output(["check", "--format=json"], [paths].flat(), options, 1);
      const respell = (key: string, value: unknown) => (key === "file" ? spelling(options).fromEngine(value as string) : value);
      return (JSON.parse(json, respell) as { diagnostics: Diagnostic[] }).diagnostics;
    },
    async reflect(path, options = {}) {
      return JSON.parse(await output(["reflect"], [path], options, 0)) as Reflection;
    },
    emit(path, options) {
      const format = flags({ "--to": options.to, "--library": options.library, "--rules": options.rules });
      const operands = options.struct === undefined ? [path] : [path, options.struct];
      return output(["emit", ...format, ...(options.module ? ["--module"] : [])], operands, options, 0);
    },
  };
}
