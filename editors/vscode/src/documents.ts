// Which documents go to the server.

import * as vscode from "vscode";

export const shaders = ["wgsl", "wesl", "slang", "hlsl", "spirv"].flatMap((language) => [
  { language, scheme: "file" },
  { language, scheme: "untitled" },
]);

export const settingsFiles = [{ scheme: "file", pattern: "**/shaderlens.toml" }];

const scripts = ["javascript", "javascriptreact", "typescript", "typescriptreact", "html", "python"];

/** They may hold structs that mirror a shader's, or shaders themselves. */
export const hostFiles = ["rust", "c", "cpp", "csharp", "shaderlab", ...scripts].map((language) => ({ language, scheme: "file" }));

export function isShader(document: vscode.TextDocument): boolean {
  return vscode.languages.match(shaders, document) > 0;
}

export function identify(document: vscode.TextDocument): { textDocument: { uri: string } } {
  return { textDocument: { uri: document.uri.toString() } };
}

export function activeShader(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && isShader(editor.document) ? editor : undefined;
}
