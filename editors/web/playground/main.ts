// Joins the controls, the editor, the panels and the address bar.

import { EditorView, type ViewUpdate } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-protocol";
import { HOST_LANGUAGES } from "../../vscode/src/hosts.js";
import { RULES } from "../../vscode/src/webview/layout.js";
import { client, disassemble, loaded, request, ROOT } from "./client.js";
import { annotate, createState, offsetOf, positionOf } from "./editor.js";
import { EXAMPLES, FIRST } from "./examples.js";
import { languageOf, LANGUAGES } from "./languages.js";
import { messageOf, page, toast } from "./page.js";
import { showBindings, showLayout, showProblems, showVerdict } from "./panels.js";
import { EMPTY, fromFragment, MAX_BYTES, type State, toFragment } from "./state.js";

/** Browsers refuse to change the address at every keystroke. */
const ADDRESS_DELAY_MS = 400;

const editor = new EditorView({ parent: page.editor });
const documentUri = () => `${ROOT}/shader.${page.language.value}`;
let struct = "";

function currentState(): State {
  const { language, flags, rules, compare, host } = page;
  const [text, cursor] = [editor.state.doc.toString(), editor.state.selection.main.head];
  return { extension: language.value, text, cursor, struct, flags: flags.value, rules: rules.value, compare: compare.value, host: host.value };
}

// Keeping up with the user

const stale = { text: false, layout: false };
let isRefreshing = false;
let addressTimer: number | undefined;

async function checkText(uri: string): Promise<void> {
  const [textDocument, text] = [{ uri }, editor.state.doc];
  const range = { start: positionOf(text, 0), end: positionOf(text, text.length) };
  const [{ items }, tokens, hints] = await Promise.all([
    request("textDocument/diagnostic", { textDocument }),
    request("textDocument/semanticTokens/full", { textDocument }).catch(() => null),
    request("textDocument/inlayHint", { textDocument, range }).catch(() => null),
  ]);
  if (editor.state.doc !== text) return;
  const tokenTypes = client.serverCapabilities?.semanticTokensProvider?.legend.tokenTypes ?? [];
  annotate(editor, { diagnostics: items, tokens: tokens?.data ?? [], tokenTypes, hints: hints ?? [] });
  showProblems(uri, items);
  await showBindings(uri);
}

/** One round of requests runs at a time. What changes meanwhile makes one more. */
async function refresh(what: keyof typeof stale): Promise<void> {
  stale[what] = stale.layout = true;
  if (isRefreshing) return;
  isRefreshing = true;
  document.body.ariaBusy = "true";
  // The editor may be in the middle of an update.
  await Promise.resolve();
  while (stale.text || stale.layout) {
    const [uri, hasChanged, state] = [documentUri(), stale.text, currentState()];
    const cursor = positionOf(editor.state.doc, state.cursor);
    stale.text = stale.layout = false;
    client.sync();
    const checked = hasChanged ? checkText(uri).catch((error: unknown) => showVerdict("error", messageOf(error))) : undefined;
    const [name] = await Promise.all([showLayout(uri, cursor, state), checked]);
    // Another file may have been loaded meanwhile.
    if (struct === state.struct) struct = name;
  }
  isRefreshing = false;
  document.body.ariaBusy = "false";
}

async function saveInAddress(): Promise<void> {
  clearTimeout(addressTimer);
  history.replaceState(null, "", await toFragment(currentState()));
}

function changed(what: keyof typeof stale): void {
  void refresh(what);
  clearTimeout(addressTimer);
  addressTimer = window.setTimeout(() => void saveInAddress(), ADDRESS_DELAY_MS);
}

function onUpdate({ docChanged, selectionSet }: ViewUpdate): void {
  if (docChanged || selectionSet) changed(docChanged ? "text" : "layout");
}

function sendFlags(): void {
  const { settings } = languageOf(page.language.value);
  let shaderlens = {};
  try {
    shaderlens = settings(page.flags.value);
  } catch (error) {
    toast(messageOf(error));
  }
  client.notification("workspace/didChangeConfiguration", { settings: { shaderlens } });
}

function choose(select: HTMLSelectElement, value: string): void {
  select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.value === value));
}

function load(state: State): void {
  const language = languageOf(state.extension);
  page.language.replaceChildren(...[...new Set([...LANGUAGES, language])].map(({ label, extension }) => new Option(label, extension)));
  page["flag-ideas"].replaceChildren(...language.ideas.map((idea) => new Option(idea)));
  Object.assign(page.flags, { value: state.flags, placeholder: language.ideas[0] ? `such as ${language.ideas[0]}` : "" });
  choose(page.language, state.extension);
  for (const key of ["rules", "compare", "host"] as const) choose(page[key], state[key]);
  struct = state.struct;
  clearTimeout(addressTimer);
  sendFlags();
  // The server tells the language from the name.
  editor.setState(createState(state.text, state.cursor, [client.plugin(documentUri(), "shader"), EditorView.updateListener.of(onUpdate)]));
  scrollToCursor();
  void refresh("text");
}

/** On a narrow screen only the editor scrolls, and the page stays where it is. */
function scrollToCursor(): void {
  const { scrollDOM } = editor;
  editor.requestMeasure({
    read: () => editor.lineBlockAt(editor.state.selection.main.head),
    write: ({ top, bottom }) => {
      if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
    },
  });
}

/** The browser's Back button returns to what was there. */
async function open(state: State): Promise<void> {
  const [next] = await Promise.all([toFragment(state), saveInAddress()]);
  history.pushState(null, "", next);
  load(state);
}

async function loadFromAddress(): Promise<void> {
  clearTimeout(addressTimer);
  try {
    load(location.hash ? await fromFragment(location.hash) : FIRST);
  } catch {
    load(FIRST);
    toast("This link is damaged or cut short, so an example is shown.");
  }
}

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  try {
    if (file.size > MAX_BYTES) throw new Error(`The playground takes files of up to ${MAX_BYTES >> 20} MiB.`);
    const extension = /\.(\w{1,16})$/.exec(file.name)?.[1]?.toLowerCase() ?? page.language.value;
    const isBinary = extension === "spv";
    const text = isBinary ? await disassemble(new Uint8Array(await file.arrayBuffer())) : await file.text();
    await open({ ...EMPTY, extension: isBinary ? "spvasm" : extension, text, host: page.host.value });
  } catch (error) {
    toast(messageOf(error));
  }
}

async function copy(text: string, done: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    toast("The browser does not let this page use the clipboard.");
  }
}

function reveal({ detail: { uri, range }, target }: CustomEvent<lsp.Location>): void {
  if (uri !== documentUri()) return;
  editor.dispatch({ selection: { anchor: offsetOf(editor.state.doc, range.start) } });
  scrollToCursor();
  if (target instanceof Node && page.problems.contains(target)) editor.focus();
}

// The controls

const options = (first: string, values: string[]) => [new Option(first, ""), ...values.map((value) => new Option(value))];
page.examples.append(...options("Examples", [...EXAMPLES.keys()]));
page.rules.append(...options("its own rules", RULES));
page.compare.append(...options("nothing", RULES));
page.host.append(...HOST_LANGUAGES.map(({ label }) => new Option(label)));

for (const select of [page.rules, page.compare, page.host]) select.onchange = () => changed("layout");
page.examples.onchange = () => open(EXAMPLES.get(page.examples.value) ?? currentState());
page.examples.onblur = () => (page.examples.value = "");
page.language.onchange = () => {
  load({ ...currentState(), flags: "" });
  changed("text");
};
page.flags.onchange = () => {
  sendFlags();
  changed("text");
};
page.open.onclick = () => page.file.click();
page.file.onchange = () => openFile(page.file.files?.[0]).finally(() => (page.file.value = ""));
page.share.onclick = () => saveInAddress().then(() => copy(location.href, "Link copied. It holds the text, the flags and the member in view."));
page.copy.onclick = () => copy(page.code.textContent, "Code copied.");
page.theme.onclick = () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
};

document.addEventListener("reveal", reveal);
window.addEventListener("popstate", () => void loadFromAddress());
for (const name of ["dragover", "dragleave", "drop"] as const) {
  window.addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") void openFile(event.dataTransfer.files[0]);
  });
}

loaded.catch((error: unknown) => showVerdict("error", `shaderlens could not be loaded: ${messageOf(error)}`));
void loadFromAddress();
