// Copies the workspace into the WebAssembly server's memory, since it reads files at once and the web only later.

import * as vscode from "vscode";
import manifest from "../package.json";
import type { WriteFiles } from "../../web/engine/worker";

export type Copy = (files: WriteFiles["params"]["files"]) => Promise<void>;

/** Each may be a request over the network. */
const MAX_FOLDERS = 2000;
const MAX_FILES = 4000;
const READS_AT_ONCE = 32;

const shaderExtensions = manifest.contributes.languages.flatMap(({ extensions }) => extensions);

/** Lower comes first, should there be too many. Other files are not copied. */
function rank({ path }: vscode.Uri): number | undefined {
  const name = path.replace(/.*\//, "").toLowerCase();
  if (/^((shaderlens|wesl|cargo)\.toml|package\.json|\.gitignore|\.ignore)$/.test(name) || path.endsWith("/.vscode/settings.json")) return 0;
  if (shaderExtensions.some((extension) => name.endsWith(extension)) || /\.(spv|shader|[vfg]s|tcs|tes|mesh|task)$/.test(name)) return 1;
  if (/\.(h|hh|hpp|inc|inl|fx|fxh)$/.test(name)) return 2;
  if (/^(cmakelists\.txt|makefile|meson\.build)$|\.(cmake|sh|bat|cmd|ps1|lua|cfg|vcxproj|props|uproject|uplugin)$/.test(name)) return 3;
  return /\.(rs|c|cc|cpp|cxx|cs|py|html|[cm]?[jt]sx?)$/.test(name) ? 4 : undefined;
}

const isPassedOver = (name: string) => name === "node_modules" || (name.startsWith(".") && name !== ".vscode");

async function inBatches<Item, Result>(items: Item[], work: (item: Item) => PromiseLike<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += READS_AT_ONCE) {
    results.push(...(await Promise.all(items.slice(start, start + READS_AT_ONCE).map(work))));
  }
  return results;
}

export class Mirror {
  private readonly listeners: vscode.Disposable;
  /** One change at a time, so that an older text never overtakes a newer one. */
  private work = Promise.resolve();

  constructor(
    private readonly copy: Copy,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher("**");
    this.listeners = vscode.Disposable.from(
      watcher,
      watcher.onDidChange((uri) => this.queue(() => this.copyFiles([uri]))),
      watcher.onDidCreate((uri) => this.queue(() => this.copyNew(uri))),
      watcher.onDidDelete((uri) => this.queue(() => copy([{ uri: uri.toString() }]))),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.queue(() => this.copyFiles([uri]))),
      vscode.workspace.onDidChangeWorkspaceFolders(({ added }) => this.queue(() => this.copyFolders(added.map(({ uri }) => uri)))),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  copyWorkspace(): Promise<void> {
    return this.queue(() => this.copyFolders(vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? []));
  }

  private queue(task: () => Promise<void>): Promise<void> {
    this.work = this.work.then(task).catch((error: unknown) => this.log.warn(String(error)));
    return this.work;
  }

  private async copyNew(uri: vscode.Uri): Promise<void> {
    const { type } = await vscode.workspace.fs.stat(uri);
    if (!(type & vscode.FileType.Directory)) await this.copyFiles([uri]);
    else if (!vscode.workspace.asRelativePath(uri).split("/").some(isPassedOver)) await this.copyFolders([uri]);
  }

  /** Breadth first, so that what is left out lies deepest. */
  private async copyFolders(roots: vscode.Uri[]): Promise<void> {
    const files: vscode.Uri[] = [];
    let room = MAX_FOLDERS;
    for (let level = roots; level.length > 0 && room >= 0; ) {
      const next: vscode.Uri[] = [];
      await inBatches(level.slice(0, room), async (folder) => {
        for (const [name, type] of await vscode.workspace.fs.readDirectory(folder).then(undefined, () => [])) {
          if (!(type & vscode.FileType.Directory)) files.push(vscode.Uri.joinPath(folder, name));
          else if (!isPassedOver(name)) next.push(vscode.Uri.joinPath(folder, name));
        }
      });
      [level, room] = [next, room - level.length];
    }
    const wanted = files.filter((uri) => rank(uri) !== undefined).sort((a, b) => (rank(a) ?? 0) - (rank(b) ?? 0));
    if (room < 0 || wanted.length > MAX_FILES) {
      const limits = `${MAX_FILES} files in ${MAX_FOLDERS} folders`;
      void vscode.window.showWarningMessage(`On the web shaderlens reads at most ${limits}, so it may miss an include or a flag here.`);
    }
    await this.copyFiles(wanted.slice(0, MAX_FILES));
  }

  /** A file that cannot be read counts as removed. */
  private async copyFiles(uris: vscode.Uri[]): Promise<void> {
    const read = async (uri: vscode.Uri) => ({ uri: uri.toString(), content: await vscode.workspace.fs.readFile(uri).then(undefined, () => undefined) });
    const files = await inBatches(uris.filter((uri) => rank(uri) !== undefined), read);
    if (files.length > 0) await this.copy(files);
  }
}
