// The real disk, for the WebAssembly build under Node.js.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import * as paths from "node:path";
import { fail, type Files, type Kind } from "../../engine/files.js";

/** The engine's paths are those of URIs: `/C:/a` for `C:\a`. A share is `/UNC/server/share`. */
export const windows = {
  toEngine: (path: string) => path.replaceAll("\\", "/").replace(/^\/\//, "/UNC/").replace(/^[a-z]:/i, (drive) => `/${drive.toUpperCase()}`),
  fromEngine: (path: string) => path.replace(/^\/([a-z]:)\/?/i, "$1/").replace(/^\/UNC\//, "//").replaceAll("/", "\\"),
};

const unchanged = (path: string) => path;
const { toEngine, fromEngine } = process.platform === "win32" ? windows : { toEngine: unchanged, fromEngine: unchanged };

/** One more than the engine takes, so that it refuses the file by its own message. */
const MAX_READ_BYTES = (32 << 20) + 1;

function kindOf(found: fs.Stats | fs.Dirent): Kind {
  return found.isFile() ? "file" : found.isDirectory() ? "folder" : "other";
}

function kind(path: string): Kind | undefined {
  try {
    const found = fs.statSync(fromEngine(path), { throwIfNoEntry: false });
    return found && kindOf(found);
  } catch {
    return undefined;
  }
}

/** Writes beside the file and renames, so that a crash leaves the old text or the new. */
function replace(path: string, bytes: Uint8Array): void {
  const real = fs.realpathSync.native(fromEngine(path));
  const { mode, uid, gid } = fs.statSync(real);
  if ((mode & 0o222) === 0) fail("EACCES", "it is read-only");
  const temporary = paths.join(paths.dirname(real), `.${randomUUID()}`);
  try {
    fs.writeFileSync(temporary, bytes, { flag: "wx", flush: true });
    if (process.getuid?.() === 0) fs.chownSync(temporary, uid, gid);
    fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, real);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

const files: Files = {
  kind,
  replace,
  read: (path) => (fs.statSync(fromEngine(path)).size < MAX_READ_BYTES ? fs.readFileSync(fromEngine(path)) : new Uint8Array(MAX_READ_BYTES)),
  entries: (folder) =>
    fs.readdirSync(fromEngine(folder), { withFileTypes: true }).map((entry) => {
      const [name, isLink] = [entry.name, entry.isSymbolicLink()];
      return { name, isLink, kind: isLink ? (kind(`${folder}/${name}`) ?? "other") : kindOf(entry) };
    }),
  realPath: (path) => toEngine(fs.realpathSync.native(fromEngine(path))),
  create: (path, bytes) => fs.writeFileSync(fromEngine(path), bytes, { flag: "wx" }),
  home: () => toEngine(homedir()),
  variable: (name) => toEngine(paths.resolve(process.env[name] ?? fail("ENOENT"))),
};

export const disk = { files, toEngine, fromEngine, absolute: (path: string) => paths.resolve(path) };

export async function compile(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await fs.promises.readFile(new URL("./shaderlens.wasm", import.meta.url)));
}
