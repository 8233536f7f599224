// The files that the WebAssembly build sees. Paths are absolute, with `/` between their parts.

export type Kind = "file" | "folder" | "other";

export interface Entry {
  name: string;
  kind: Kind;
  isLink: boolean;
}

/** A method fails by throwing an error with a `code`, as Node.js does. */
export interface Files {
  kind(path: string): Kind | undefined;
  read(path: string): Uint8Array;
  entries(folder: string): Entry[];
  realPath(path: string): string;
  replace(path: string, bytes: Uint8Array): void;
  create(path: string, bytes: Uint8Array): void;
  home(): string;
  /** An environment variable that names a folder. */
  variable(name: string): string;
}

export function fail(code: string, message = code): never {
  throw Object.assign(new Error(message), { code });
}

type Folder = Map<string, Folder | Uint8Array>;

const partsOf = (path: string) => path.split("/").filter((part) => part !== "");

/** A folder exists as long as it holds a file. */
export class MemoryFiles implements Files {
  private readonly root: Folder = new Map();

  write(path: string, content: string | Uint8Array): void {
    const parts = partsOf(path);
    const name = parts.pop() ?? fail("EISDIR", "it is a folder");
    let folder = this.root;
    for (const part of parts) {
      const found = folder.get(part);
      const inner: Folder = found instanceof Map ? found : new Map<string, Uint8Array>();
      folder.set(part, inner);
      folder = inner;
    }
    folder.set(name, typeof content === "string" ? new TextEncoder().encode(content) : content);
  }

  /** Removes a file, or a folder with all that it holds. */
  remove(path: string): void {
    const parts = partsOf(path);
    for (let name = parts.pop(); name !== undefined; name = parts.pop()) {
      const folder = this.find(parts.join("/"));
      if (!(folder instanceof Map) || !folder.delete(name) || folder.size > 0) return;
    }
  }

  private find(path: string): Folder | Uint8Array | undefined {
    let found: Folder | Uint8Array | undefined = this.root;
    for (const part of partsOf(path)) found = found instanceof Map ? found.get(part) : undefined;
    return found;
  }

  kind(path: string): Kind | undefined {
    const found = this.find(path);
    return found && (found instanceof Map ? "folder" : "file");
  }

  read(path: string): Uint8Array {
    const found = this.find(path);
    return found && !(found instanceof Map) ? found : fail("ENOENT");
  }

  entries(folder: string): Entry[] {
    const found = this.find(folder);
    if (!(found instanceof Map)) fail("ENOENT");
    return [...found].map(([name, inner]) => ({ name, kind: inner instanceof Map ? "folder" : "file", isLink: false }));
  }

  realPath(path: string): string {
    return path;
  }

  replace(path: string, bytes: Uint8Array): void {
    this.write(path, bytes);
  }

  create(path: string, bytes: Uint8Array): void {
    if (this.kind(path)) fail("EEXIST");
    this.write(path, bytes);
  }

  home(): string {
    return fail("ENOENT");
  }

  variable(): string {
    return fail("ENOENT");
  }
}
