// The editor's settings, and help while typing in `shaderlens.toml`. Both come from the server's schema.

import * as vscode from "vscode";
import schema from "../shaderlens.schema.json";
import { settingsFiles } from "./documents";
import { choices, keysAt, type Schema } from "./schema";

/** The settings that the user has given, to be laid over `shaderlens.toml`. */
export function projectSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration("shaderlens");
  return Object.fromEntries(Object.keys(schema.properties).map((key) => [key, settings.get(key) ?? null]));
}

export function helpInSettingsFiles(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(settingsFiles, { provideCompletionItems: complete }, '"'),
    vscode.languages.registerHoverProvider(settingsFiles, { provideHover: describe }),
  );
}

const word = /[\w.-]+/;

/** The keys that may stand in the table whose header is nearest above. */
function keys(document: vscode.TextDocument, position: vscode.Position): Map<string, Schema> {
  const above = document.getText(new vscode.Range(0, 0, position.line, 0));
  const header = [...above.matchAll(/^\s*\[+([\w.-]+)\]/gm)].at(-1)?.[1];
  return new Map(Object.entries(keysAt(schema, header?.split(".") ?? [])));
}

function complete(document: vscode.TextDocument, position: vscode.Position): vscode.CompletionItem[] {
  const known = keys(document, position);
  const typed = document.lineAt(position).text.slice(0, position.character);
  const [, key = "", equals, quote] = /^\s*([\w-]*)\s*(=\s*(")?)?/.exec(typed) ?? [];
  const item = (label: string, insertText: string, kind: vscode.CompletionItemKind, description?: string) =>
    Object.assign(new vscode.CompletionItem(label, kind), {
      insertText,
      range: document.getWordRangeAtPosition(position, word),
      documentation: new vscode.MarkdownString(description),
    });
  const { Property, EnumMember } = vscode.CompletionItemKind;
  if (!equals) return [...known].map(([name, { description }]) => item(name, name, Property, description));
  return choices(known.get(key) ?? {}).map(({ value, description }) =>
    item(value, quote ? value : `"${value}"`, EnumMember, description),
  );
}

function describe(document: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined {
  const range = document.getWordRangeAtPosition(position, word);
  const description = range && keys(document, position).get(document.getText(range))?.description;
  return description ? new vscode.Hover(description, range) : undefined;
}
