// What the two entries, `desktop.ts` and `browser.ts`, have in common.

import * as vscode from "vscode";
import { compilationStatus } from "./compilation";
import { copyAs } from "./copy";
import { disassembleBinaries } from "./disassembly";
import { pickers } from "./pickers";
import { type Finder, Server } from "./server";
import { helpInSettingsFiles } from "./settings";
import { texts } from "./texts";
import { views } from "./views";

let server: Server | undefined;

export async function start(context: vscode.ExtensionContext, find: Finder): Promise<void> {
  const created = new Server(context, find);
  server = created;
  const started = created.restart();
  context.subscriptions.push(
    vscode.commands.registerCommand("shaderlens.restart", () => created.restart()),
    compilationStatus(created),
    copyAs(created),
    disassembleBinaries(created),
    helpInSettingsFiles(),
    pickers(created),
    texts(created),
    views(created, context.extensionUri),
  );
  await started;
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
