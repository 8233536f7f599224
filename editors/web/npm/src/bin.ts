#!/usr/bin/env node
// The command: the native program if its package is installed, else the WebAssembly build.

import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { runCommand } from "../../engine/command.js";
import { compile, disk } from "./disk.js";
import { serve } from "./stdio.js";

function nativeProgram(): string | undefined {
  const name = process.platform === "win32" ? "shaderlens.exe" : "shaderlens";
  try {
    return createRequire(import.meta.url).resolve(`shaderlens-${process.platform}-${process.arch}/${name}`);
  } catch {
    return undefined;
  }
}

function runNative(program: string, args: string[]): void {
  const child = spawn(program, args, { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
  child.on("error", ({ message }) => {
    console.error(`error: cannot start ${program}: ${message}`);
    process.exit(2);
  });
}

async function runWebAssembly(args: string[]): Promise<void> {
  // A reader that has seen enough is no failure.
  process.stdout.on("error", ({ code }: NodeJS.ErrnoException) => process.exit(code === "EPIPE" ? undefined : 2));
  if (args.every((arg) => /^(lsp|--stdio|--clientProcessId(=\d+)?|\d+)$/.test(arg))) return serve(await compile(), disk.files);
  process.exitCode = await runCommand(await compile(), {
    args: args.map((arg) => (existsSync(arg) ? disk.toEngine(arg) : arg)),
    directory: disk.toEngine(process.cwd()),
    files: disk.files,
    stdin: () => readFileSync(0),
    stdout: (bytes) => process.stdout.write(bytes),
    stderr: (bytes) => process.stderr.write(bytes),
  });
}

const [program, args] = [nativeProgram(), process.argv.slice(2)];
if (program) runNative(program, args);
else await runWebAssembly(args);
