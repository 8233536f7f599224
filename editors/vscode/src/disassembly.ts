// Opens a .spv as a read-only disassembly. A custom editor catches the file, and hands over to a text editor.

import * as vscode from "vscode";
import type { Diagnostic } from "vscode-languageclient";
import { DISASSEMBLY, sourceOf } from "./documents";
import type { Server } from "./server";

const { scheme: SCHEME, suffix: SUFFIX } = DISASSEMBLY;

export function disassembleBinaries(server: Server): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection(SCHEME);
  const stale = new vscode.EventEmitter<vscode.Uri>();
  const watchers = new Map<string, vscode.Disposable>();

  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const binary = sourceOf(uri);
    if (!watchers.has(uri.toString())) watchers.set(uri.toString(), watch(binary, server, () => stale.fire(uri)));
    try {
      const { text, diagnostics } = await server.request("shaderlens/disassemble", { uri: binary.toString() });
      problems.set(uri, diagnostics.map(convert));
      return text;
    } catch (error) {
      // If this threw, the editor would go on showing the last good text.
      const reason = error instanceof Error ? error.message : String(error);
      problems.set(uri, [new vscode.Diagnostic(new vscode.Range(0, 0, 1, 0), reason)]);
      return `; ${reason}\n`;
    }
  }

  return vscode.Disposable.from(
    problems,
    stale,
    { dispose: () => vscode.Disposable.from(...watchers.values()).dispose() as unknown },
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { onDidChange: stale.event, provideTextDocumentContent }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      problems.delete(uri);
      watchers.get(uri.toString())?.dispose();
      watchers.delete(uri.toString());
    }),
    vscode.window.registerCustomEditorProvider("shaderlens.disassembly", {
      openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor: ({ uri }, panel) => void handOver(uri, panel),
    }),
  );
}

async function handOver(binary: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
  const text = binary.with({ scheme: SCHEME, path: binary.path + SUFFIX });
  try {
    await vscode.window.showTextDocument(text, { viewColumn: panel.viewColumn, preview: false });
  } catch (error) {
    void vscode.window.showErrorMessage(String(error));
  }
  panel.dispose();
}

function watch(binary: vscode.Uri, server: Server, changed: () => void): vscode.Disposable {
  const folder = new vscode.RelativePattern(vscode.Uri.joinPath(binary, ".."), "*");
  const watcher = vscode.workspace.createFileSystemWatcher(folder);
  const written = (uri: vscode.Uri) => {
    if (uri.path === binary.path) changed();
  };
  watcher.onDidChange(written);
  watcher.onDidCreate(written);
  watcher.onDidDelete(written);
  return vscode.Disposable.from(watcher, server.onDidChange(changed));
}

function convert({ range: { start, end }, message, severity = 1, code }: Diagnostic): vscode.Diagnostic {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  const text = typeof message === "string" ? message : message.value;
  const { Error, Warning, Information, Hint } = vscode.DiagnosticSeverity;
  const level = [Error, Warning, Information, Hint][severity - 1];
  return Object.assign(new vscode.Diagnostic(range, text, level), { code, source: "shaderlens" });
}
