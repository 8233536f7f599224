// The command line of the WebAssembly build.

import type { Files } from "./files.js";
import { Instance, Stopped } from "./instance.js";

export interface Process {
  args: string[];
  directory: string;
  files: Files;
  stdin: () => Uint8Array;
  stdout: (bytes: Uint8Array) => void;
  stderr: (bytes: Uint8Array) => void;
}

const COULD_NOT_DO_THE_JOB = 2;

/** Returns the exit status. Each command has an instance of its own, as it would have a process. */
export async function runCommand(module: WebAssembly.Module, process: Process): Promise<number> {
  const instance = await Instance.start(module, process.files, {
    arguments: () => process.args,
    directory: () => process.directory,
    stdin: process.stdin,
    stdout: (_, bytes) => process.stdout(bytes),
    stderr: (_, bytes) => process.stderr(bytes),
  });
  try {
    return instance.call("run");
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    process.stderr(new TextEncoder().encode(`error[${error.code}]: ${error.message}\n`));
    return COULD_NOT_DO_THE_JOB;
  }
}
