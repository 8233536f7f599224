// How the shader in use is compiled: its compiler in the status bar, and each fact with its origin behind that.

import * as vscode from "vscode";
import { activeShader, identify } from "./documents";
import { show, statusItem } from "./pickers";
import type { Compilation } from "./protocol";
import type { Server } from "./server";

export function compilationStatus(server: Server): vscode.Disposable {
  const item = statusItem("shaderlens.showCompilation", "shaderlens: compilation");

  async function current(): Promise<Compilation | undefined> {
    const editor = activeShader();
    return editor && server.request("shaderlens/compilation", identify(editor.document));
  }

  async function update(): Promise<void> {
    const compiler = (await current().catch(() => undefined))?.facts.find(({ key }) => key === "compiler");
    show(item, compiler && `$(tools) ${compiler.value}`);
  }

  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.commands.registerCommand("shaderlens.showCompilation", async () => {
      const compilation = await current();
      if (compilation) await list(compilation);
    }),
  );
}

async function list({ facts, includers, notes }: Compilation): Promise<void> {
  const items = [
    ...facts.map(({ key, value, origin }) => ({ label: `${key}: ${value}`, description: origin && `from ${origin}`, key })),
    ...notes.map((label) => ({ label, description: "", key: "note" })),
  ];
  const choice = await vscode.window.showQuickPick(items, { title: "How this file is compiled" });
  if (choice?.key === "includer") await pickIncluder(includers);
}

async function pickIncluder(paths: string[]): Promise<void> {
  const items = paths.map((path) => ({ label: vscode.workspace.asRelativePath(path), path }));
  const choice = await vscode.window.showQuickPick(items, { title: "Judge this header inside" });
  if (!choice) return;
  const settings = vscode.workspace.getConfiguration("shaderlens");
  const others = (settings.get<string[] | null>("includers") ?? []).filter((path) => !paths.includes(path));
  await settings.update("includers", [choice.path, ...others], !vscode.workspace.workspaceFolders);
}
