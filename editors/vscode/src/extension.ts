import * as vscode from "vscode";
import { compilationStatus } from "./compilation";
import { copyAs } from "./copy";
import { disassembleBinaries } from "./disassembly";
import { pickers } from "./pickers";
import { Server } from "./server";
import { helpInSettingsFiles } from "./settings";
import { views } from "./views";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const created = new Server(context);
  server = created;
  const started = created.restart();
  context.subscriptions.push(
    vscode.commands.registerCommand("shaderlens.restart", () => created.restart()),
    compilationStatus(created),
    copyAs(created),
    disassembleBinaries(created),
    helpInSettingsFiles(),
    pickers(created),
    views(created, context.extensionUri),
  );
  await started;
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
