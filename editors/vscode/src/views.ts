// The layout view and the bindings table: panels beside the editor that follow the last shader in use.

import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageclient";
import { activeShader, FILE_SCHEME, identify, isShader } from "./documents";
import type { Server } from "./server";
import type { FromView, ToView } from "./webview/messages";

type Content = (editor: vscode.TextEditor, compareWith: string) => Promise<ToView>;

export function views(server: Server, extension: vscode.Uri): vscode.Disposable {
  const layout = new View("Layout", extension, layoutAtCursor(server));
  const bindings = new View("Bindings", extension, async ({ document }) => ({
    kind: "bindings",
    bindings: (await server.request("shaderlens/bindings", identify(document))).bindings,
  }));
  const refresh = () => Promise.all([layout.refresh(), bindings.refresh()]);
  return vscode.Disposable.from(
    layout,
    bindings,
    vscode.commands.registerCommand("shaderlens.showLayout", () => layout.show()),
    vscode.commands.registerCommand("shaderlens.showBindings", () => bindings.show()),
    server.onDidChange(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => isShader(textEditor.document) && layout.refresh()),
    // A header may have any name, and so any language.
    vscode.workspace.onDidChangeTextDocument(({ document }) => (isShader(document) || document.uri.scheme === FILE_SCHEME) && refresh()),
  );
}

/** The struct at the cursor. Away from any, the one that was last in view, else the file's first. */
function layoutAtCursor(server: Server): Content {
  let lastName: string | undefined;
  return async ({ document, selection: { active } }, compareWith) => {
    const layouts = async (position?: Position, rules?: string) =>
      (await server.request("shaderlens/layout", { ...identify(document), position, rules })).structs;
    let position: Position | undefined = { line: active.line, character: active.character };
    let structs = await layouts(position);
    if (structs.length === 0) {
      const all = await layouts();
      const chosen = all.find(({ name }) => name === lastName) ?? all[0];
      structs = all.filter(({ name }) => name === chosen?.name);
      position = chosen?.location?.range.start;
    }
    lastName = structs[0]?.name;
    if (compareWith && structs.every(({ rules }) => rules !== compareWith)) {
      // A struct of a header has no position in this document, so it is picked from all by its name.
      const isHere = position !== undefined && structs[0]?.location?.uri === document.uri.toString();
      const others = await layouts(isHere ? position : undefined, compareWith);
      const found = others.filter((other) => structs.some(({ name }) => name === other.name));
      structs.push(...(found.length > 0 || !position ? found : await layouts(position, compareWith)));
    }
    return { kind: "layout", structs, cursor: { uri: document.uri.toString(), line: active.line } };
  };
}

class View {
  private panel: vscode.WebviewPanel | undefined;
  private editor: vscode.TextEditor | undefined;
  private compareWith = "";
  private refreshes = 0;

  constructor(
    private readonly title: string,
    private readonly extension: vscode.Uri,
    private readonly content: Content,
  ) {}

  dispose(): void {
    this.panel?.dispose();
  }

  show(): void {
    this.editor = activeShader() ?? this.editor;
    if (this.panel) {
      this.panel.reveal();
      return;
    }
    const localResourceRoots = ["dist", "media"].map((folder) => vscode.Uri.joinPath(this.extension, folder));
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.panel = vscode.window.createWebviewPanel("shaderlens.view", this.title, place, {
      enableScripts: true,
      localResourceRoots,
    });
    this.panel.onDidDispose(() => (this.panel = undefined));
    this.panel.webview.onDidReceiveMessage((message: FromView) => this.receive(message));
    this.panel.webview.html = this.page(this.panel.webview);
  }

  async refresh(): Promise<void> {
    this.editor = activeShader() ?? this.editor;
    if (!this.panel?.visible) return;
    this.panel.title = this.editor ? `${this.title}: ${this.editor.document.uri.path.replace(/.*\//, "")}` : this.title;
    const refresh = ++this.refreshes;
    const message: ToView =
      this.editor && !this.editor.document.isClosed
        ? await this.content(this.editor, this.compareWith).catch(notice)
        : { kind: "notice", text: "Open a shader." };
    if (refresh === this.refreshes) await this.post(message);
  }

  private async post(message: ToView): Promise<void> {
    await this.panel?.webview.postMessage(message);
  }

  private async receive(message: FromView): Promise<void> {
    if (message.kind === "reveal") return this.reveal(message.location);
    this.compareWith = message.compareWith;
    return this.refresh();
  }

  private async reveal({ uri, range: { start, end } }: Location): Promise<void> {
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      viewColumn: this.editor?.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
    });
  }

  private page(webview: vscode.Webview): string {
    const url = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.extension, file)).toString();
    const nonce = crypto.randomUUID();
    return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<title>${this.title}</title>
<link rel="stylesheet" href="${url("media/view.css")}">
</head>
<body><script nonce="${nonce}" src="${url("dist/webview.js")}"></script></body>
</html>`;
  }
}

function notice(error: unknown): ToView {
  return { kind: "notice", text: error instanceof Error ? error.message : String(error) };
}
