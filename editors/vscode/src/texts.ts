// Read-only texts beside the shader: a macro's expansion, the preprocessed file, and the output of the user's compiler.

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { activeShader, identify } from "./documents";
import type { Server } from "./server";

const SCHEME = "shaderlens-text";

export function texts(server: Server): vscode.Disposable {
  const shown = new Map<string, string>();
  const changed = new vscode.EventEmitter<vscode.Uri>();

  async function show(title: string, text: string, language: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title}` });
    shown.set(uri.path, text);
    changed.fire(uri);
    const document = await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), language);
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  async function expand(position?: Position): Promise<void> {
    const document = activeShader()?.document;
    if (!document) return;
    const { text } = await server.request("shaderlens/expand", { ...identify(document), ...(position && { position }) });
    await show("Expansion", text, document.languageId);
  }

  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) => shown.get(uri.path) ?? "",
    }),
    vscode.commands.registerCommand("shaderlens.expand", (_uri?: string, position?: Position) => expand(position)),
    vscode.commands.registerCommand("shaderlens.showCompilerOutput", async () => {
      const document = activeShader()?.document;
      if (!document) return;
      const { text } = await server.request("shaderlens/compilerOutput", identify(document));
      await show("Compiler output", text, "plaintext");
    }),
  );
}
