// The target and the variant, in the status bar.

import * as vscode from "vscode";
import { activeShader, identify } from "./documents";
import type { Variants } from "./protocol";
import type { Server } from "./server";

export function pickers(server: Server): vscode.Disposable {
  const target = statusItem("shaderlens.pickTarget", "shaderlens: target");
  const variant = statusItem("shaderlens.pickVariant", "shaderlens: variant");

  async function current(): Promise<Variants | undefined> {
    const editor = activeShader();
    return editor && server.request("shaderlens/variants", identify(editor.document));
  }

  async function update(): Promise<void> {
    const state = await current().catch(() => undefined);
    const language = activeShader()?.document.languageId;
    show(target, state && (language === "slang" || language === "hlsl") && `$(target) ${state.target}`);
    show(variant, state && state.variants.length > 0 && `$(versions) ${state.variant ?? "no variant"}`);
  }

  return vscode.Disposable.from(
    target,
    variant,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.commands.registerCommand("shaderlens.pickTarget", async () => {
      const state = await current();
      if (state) await pick("target", state.targets, state.target);
    }),
    vscode.commands.registerCommand("shaderlens.pickVariant", async () => {
      const state = await current();
      if (state?.variants.length) await pick("variant", state.variants, state.variant);
      else void vscode.window.showInformationMessage("There are no variants. Name some in shaderlens.toml.");
    }),
  );
}

export function statusItem(command: string, name: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(command, vscode.StatusBarAlignment.Right, 100);
  return Object.assign(item, { command, name, tooltip: name });
}

export function show(item: vscode.StatusBarItem, text: string | false | undefined): void {
  item.text = text || "";
  if (text) item.show();
  else item.hide();
}

async function pick(key: "target" | "variant", values: string[], current: string | null): Promise<void> {
  const items = [
    ...values.map((value) => ({ label: value, description: value === current ? "current" : "", value })),
    { label: "Default", description: "as in shaderlens.toml", value: undefined },
  ];
  const choice = await vscode.window.showQuickPick(items, { title: `Select the ${key}` });
  const globally = !vscode.workspace.workspaceFolders;
  if (choice) await vscode.workspace.getConfiguration("shaderlens").update(key, choice.value, globally);
}
