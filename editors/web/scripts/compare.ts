// Holds the WebAssembly build's output against the native program's, byte for byte.
//
//   npm run compare -- [--sample N] SET.jsonl.gz...
//
// A set has one case a line, with `files` by path, `main`, and optionally `args`. Other cases are passed over.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { createApi } from "../npm/src/api.js";
import { programPath, wasmPath } from "./built.js";

interface Case {
  id: string;
  files?: Record<string, string>;
  main: string;
  args?: string[];
  expect?: { host?: { file: string } };
}

const { run } = createApi({ module: () => WebAssembly.compile(readFileSync(wasmPath)) });

function commands({ main, args = [], expect }: Case): string[][] {
  const host = expect?.host ? [["host", "--format=json", expect.host.file]] : [];
  return [["check", "--format=json"], ["reflect"], ["emit", "--to=rust"], ...host].map((command) => [...command, main, ...args]);
}

/** The commands that differ. Both builds see the files at the same paths, the one on the disk and the other in memory. */
async function differences(one: Case): Promise<string[]> {
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), "shaderlens-")));
  const texts = Object.entries({ "shaderlens.toml": "", ...one.files });
  const files = Object.fromEntries(texts.map(([name, text]) => [path.join(directory, name), text]));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  const found = [];
  for (const args of commands(one)) {
    const { status, stdout, stderr } = spawnSync(programPath, args, { cwd: directory, env: {}, encoding: "utf8", maxBuffer: Infinity });
    const [native, portable] = [{ status, stdout, stderr }, await run(args, { files, directory })];
    if (!isDeepStrictEqual(native, portable)) found.push(`${one.id}: ${args.join(" ")}\n${JSON.stringify(native)}\n${JSON.stringify(portable)}`);
  }
  rmSync(directory, { recursive: true });
  return found;
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { sample: { type: "string", default: "25" } } });
let compared = 0;
for (const set of positionals) {
  const lines = gunzipSync(readFileSync(path.resolve(process.env.INIT_CWD ?? ".", set))).toString().trim().split("\n");
  const cases = lines.map((line) => JSON.parse(line) as Case).filter(({ files }) => files);
  const step = Math.ceil(cases.length / Number(values.sample));
  const sample = cases.filter((_, index) => index % step === 0);
  let differing = 0;
  for (const one of sample) {
    const found = await differences(one);
    for (const difference of found) console.error(difference);
    differing += Math.sign(found.length);
  }
  if (sample.length > 0) console.log(`${path.basename(set)}: ${sample.length - differing} of ${sample.length} cases are the same`);
  if (differing > 0) process.exitCode = 1;
  compared += sample.length;
}
if (compared === 0) throw new Error("no case was compared");
