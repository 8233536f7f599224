// Which documents go to the server.

import * as vscode from "vscode";

/** On the web a workspace has a scheme of its own, such as `vscode-vfs` for a repository on GitHub. */
export const FILE_SCHEME = (vscode.env.uiKind === vscode.UIKind.Web ? vscode.workspace.workspaceFolders?.[0]?.uri.scheme : undefined) ?? "file";

export const shaders = ["wgsl", "wesl", "slang", "hlsl", "glsl", "spirv"].flatMap((language) => [
  { language, scheme: FILE_SCHEME },
  { language, scheme: "untitled" },
]);

export const settingsFiles = [{ scheme: FILE_SCHEME, pattern: "**/shaderlens.toml" }];

const scripts = ["javascript", "javascriptreact", "typescript", "typescriptreact", "html", "python"];

/** They may hold structs that mirror a shader's, or shaders themselves. */
export const hostFiles = ["rust", "c", "cpp", "csharp", "shaderlab", ...scripts].map((language) => ({ language, scheme: FILE_SCHEME }));

export const DISASSEMBLY = { scheme: "shaderlens-disassembly", suffix: ".spvasm" };

/** The file that a document shows. */
export function sourceOf(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === DISASSEMBLY.scheme ? uri.with({ scheme: FILE_SCHEME, path: uri.path.slice(0, -DISASSEMBLY.suffix.length) }) : uri;
}

export function isShader(document: vscode.TextDocument): boolean {
  return vscode.languages.match(shaders, document) > 0 || document.uri.scheme === DISASSEMBLY.scheme;
}

export function identify(document: vscode.TextDocument): { textDocument: { uri: string } } {
  return { textDocument: { uri: sourceOf(document.uri).toString() } };
}

export function activeShader(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && isShader(editor.document) ? editor : undefined;
}
