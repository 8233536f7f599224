// The editor. Its colours and hints come from the server, so it needs no grammar of any language.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import * as view from "@codemirror/view";
import type * as lsp from "vscode-languageserver-protocol";
import { element } from "../../vscode/src/webview/dom.js";

const { Decoration, EditorView } = view;

export function offsetOf(text: Text, { line, character }: lsp.Position): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

export function positionOf(text: Text, offset: number): lsp.Position {
  const { number, from } = text.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

export const textOf = ({ message }: lsp.Diagnostic) => (typeof message === "string" ? message : message.value);
export const severityOf = ({ severity = 1 }: lsp.Diagnostic) => (["error", "warning", "info", "hint"] as const)[severity - 1] ?? "error";

class Hint extends view.WidgetType {
  constructor(private readonly label: string) {
    super();
  }

  override eq(other: Hint): boolean {
    return other.label === this.label;
  }

  toDOM(): HTMLElement {
    return Object.assign(element("span", "hint", this.label), { ariaHidden: "true" });
  }
}

const redecorate = StateEffect.define<view.DecorationSet>();

/** Until the server has answered, the old ones move with the text. */
const decorations = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(redecorate))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function createState(doc: string, cursor: number, more: Extension): EditorState {
  const keys = [...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap];
  const state = EditorState.create({
    doc,
    extensions: [
      view.lineNumbers(),
      view.highlightActiveLine(),
      view.highlightActiveLineGutter(),
      view.highlightSpecialChars(),
      view.drawSelection(),
      history(),
      bracketMatching(),
      closeBrackets(),
      indentUnit.of("    "),
      EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
      EditorView.contentAttributes.of({ "aria-label": "Shader source" }),
      // The page opens a dropped file.
      EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
      // Without a completion to accept, Tab leaves the editor.
      view.keymap.of([{ key: "Tab", run: acceptCompletion }, ...keys]),
      decorations,
      more,
    ],
  });
  return state.update({ selection: { anchor: Math.max(0, Math.min(Math.trunc(cursor), state.doc.length)) } }).state;
}

const NUMBERS_A_TOKEN = 5;

function* colours(text: Text, tokens: number[], types: string[]): Generator<Range<view.Decoration>> {
  const marks = types.map((type) => Decoration.mark({ class: `token-${type}` }));
  let [line, character] = [0, 0];
  for (let index = 0; index < tokens.length; index += NUMBERS_A_TOKEN) {
    const [down = 0, right = 0, length = 0, type = 0] = tokens.slice(index, index + NUMBERS_A_TOKEN);
    [line, character] = [line + down, down === 0 ? character + right : right];
    const [from, mark] = [offsetOf(text, { line, character }), marks[type]];
    if (mark && length > 0) yield mark.range(from, from + length);
  }
}

/** In the languages like C the server leaves these to the editor, since they are names in some places. */
const KEYWORDS = new RegExp(
  `#\\w+|\\b(${`break buffer case cbuffer class const continue default discard do else enum extension false flat for groupshared if
    import in inout interface layout let module namespace out packoffset precision public readonly register return shared static
    struct switch template this true typealias typedef typename uniform var while writeonly`.split(/\s+/).join("|")})\\b`,
  "g",
);

function* keywords(text: Text, coloured: view.DecorationSet): Generator<Range<view.Decoration>> {
  const mark = Decoration.mark({ class: "token-keyword" });
  for (const { index, 0: word } of text.toString().matchAll(KEYWORDS)) {
    const next = coloured.iter(index + 1);
    if (!next.value || next.from >= index + word.length) yield mark.range(index, index + word.length);
  }
}

/** Only those that can stand at the end of a line: the others would push the code apart. */
function* trailingHints(text: Text, hints: lsp.InlayHint[]): Generator<Range<view.Decoration>> {
  for (const { label, position } of hints) {
    const offset = offsetOf(text, position);
    const end = text.lineAt(offset).to;
    const widget = new Hint(typeof label === "string" ? label : label.map(({ value }) => value).join(""));
    if (/^[\s;,{]*(\/\/.*)?$/.test(text.sliceString(offset, end))) yield Decoration.widget({ widget, side: 1 }).range(end);
  }
}

export interface Annotations {
  diagnostics: lsp.Diagnostic[];
  tokens: number[];
  tokenTypes: string[];
  hints: lsp.InlayHint[];
}

export function annotate(editor: view.EditorView, { diagnostics, tokens, tokenTypes, hints }: Annotations): void {
  const text = editor.state.doc;
  const marks = diagnostics.map((one) => {
    const severity = severityOf(one);
    const [from, to] = [offsetOf(text, one.range.start), offsetOf(text, one.range.end)];
    return { from, to, severity, message: textOf(one), source: String(one.code ?? ""), markClass: severity === "hint" ? "faded" : undefined };
  });
  const coloured = Decoration.set([...colours(text, tokens, tokenTypes)], true);
  const all = coloured.update({ add: [...keywords(text, coloured), ...trailingHints(text, hints)], sort: true });
  editor.dispatch(setDiagnostics(editor.state, marks), { effects: redecorate.of(all) });
}
