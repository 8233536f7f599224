// "Copy as…": a struct as host code, on the clipboard.

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { activeShader } from "./documents";
import { HOST_LANGUAGES } from "./hosts";
import type { Struct } from "./protocol";
import type { Server } from "./server";

export function copyAs(server: Server): vscode.Disposable {
  return vscode.commands.registerCommand("shaderlens.copyAs", async (uri?: string, position?: Position) => {
    const editor = activeShader();
    if (uri && position) await copy(server, uri, position);
    else if (editor) await copy(server, editor.document.uri.toString(), plain(editor.selection.active));
  });
}

function plain({ line, character }: vscode.Position): Position {
  return { line, character };
}

async function copy(server: Server, uri: string, position: Position): Promise<void> {
  const place = { textDocument: { uri }, position };
  const { structs } = await server.request("shaderlens/layout", place);
  if (structs.length === 0) {
    void vscode.window.showInformationMessage("Put the cursor in a struct to copy it.");
    return;
  }
  const struct = await pickRules(structs);
  const language = struct && (await vscode.window.showQuickPick(HOST_LANGUAGES, { title: `Copy ${struct.name} as` }));
  if (!language) return;
  const { text } = await server.request("shaderlens/emit", { ...place, ...language.host, rules: struct.rules });
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`Copied ${struct.name} as ${language.label}`, 5000);
}

async function pickRules(structs: Struct[]): Promise<Struct | undefined> {
  if (structs.length === 1) return structs[0];
  const items = structs.map((struct) => ({ label: struct.rules, description: struct.holder ?? "", struct }));
  return (await vscode.window.showQuickPick(items, { title: "Which layout?" }))?.struct;
}
