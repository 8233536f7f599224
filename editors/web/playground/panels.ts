// Asks the server about the text, and draws what stands beside it.

import type * as lsp from "vscode-languageserver-protocol";
import { HOST_LANGUAGES } from "../../vscode/src/hosts.js";
import type { Member, Struct } from "../../vscode/src/protocol.js";
import { drawBindings } from "../../vscode/src/webview/bindings.js";
import { element, link } from "../../vscode/src/webview/dom.js";
import { drawLayout } from "../../vscode/src/webview/layout.js";
import { request } from "./client.js";
import { severityOf, textOf } from "./editor.js";
import { explain } from "./explain.js";
import { fill, messageOf, page, withCode } from "./page.js";
import type { State } from "./state.js";

const MAX_LISTED = 100;
const notice = (text: string) => element("p", "quiet", ...withCode(text));
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function showVerdict(className: "good" | "warning" | "error", text: string): void {
  page.verdict.className = className;
  if (page.verdict.textContent !== text) page.verdict.textContent = text;
}

export function showProblems(uri: string, diagnostics: lsp.Diagnostic[]): void {
  const count = (severity: string) => diagnostics.filter((one) => severityOf(one) === severity).length;
  const [errors, warnings] = [count("error"), count("warning")];
  if (errors > 0) showVerdict("error", counted(errors, "error") + (warnings > 0 ? `, ${counted(warnings, "warning")}` : ""));
  else if (warnings > 0) showVerdict("warning", counted(warnings, "warning"));
  else showVerdict("good", "No problems found");
  const row = (one: lsp.Diagnostic) => {
    const button = link("", "", { uri, range: one.range });
    const place = element("span", "place", `${one.range.start.line + 1}:${one.range.start.character + 1}`);
    button.title = `${severityOf(one)}: ${one.code ?? ""}`;
    button.append(place, element("span", "", ...withCode(textOf(one))));
    return element("li", severityOf(one), button);
  };
  fill(page.problems, diagnostics.filter((one) => severityOf(one) !== "hint").slice(0, MAX_LISTED).map(row));
}

export async function showBindings(uri: string): Promise<void> {
  const answer = request("shaderlens/bindings", { textDocument: { uri } });
  fill(page.bindings, await answer.then(({ bindings }) => drawBindings(bindings), (error: unknown) => [notice(messageOf(error))]));
}

/** Of several members on the cursor's line, the last that starts at or before it. */
function memberAt({ members }: Struct, { line, character }: lsp.Position): Member | undefined {
  const onLine = members.filter(({ location }) => location?.range.start.line === line);
  return onLine.findLast(({ location }) => (location?.range.start.character ?? 0) <= character) ?? onLine[0];
}

function showReasons(structs: Struct[], cursor: lsp.Position): void {
  const member = structs[0] && memberAt(structs[0], cursor);
  const reasons = structs.flatMap((struct) => (member && explain(struct, member.name)) ?? []);
  const invitation = structs.some(({ members }) => members.length > 0) ? [notice("Choose a member, here or in the source, to see why it lies where it does.")] : [];
  fill(page.why, reasons.length > 0 ? [...new Set(reasons)].map((reason) => element("p", "", ...withCode(reason))) : invitation);
}

async function showHostCode(uri: string, struct: Struct | undefined, label: string): Promise<void> {
  const host = HOST_LANGUAGES.find((it) => it.label === label)?.host ?? { to: "rust" };
  const position = struct?.location?.range.start;
  try {
    if (!struct) throw new Error("A struct appears here as code with the same layout.");
    page.code.textContent = (await request("shaderlens/emit", { textDocument: { uri }, position, rules: struct.rules, ...host })).text;
    page.copy.disabled = false;
  } catch (error) {
    page.code.textContent = messageOf(error).replace(/^Nothing was copied/, "There is no code");
    page.copy.disabled = true;
  }
  page.code.classList.toggle("quiet", page.copy.disabled);
}

/** Draws the struct at the cursor, else the one that was last in view, else the first. Returns its name. */
export async function showLayout(uri: string, cursor: lsp.Position, state: State): Promise<string> {
  const layouts = async (rules: string, position?: lsp.Position) =>
    (await request("shaderlens/layout", { textDocument: { uri }, position, rules: rules || undefined })).structs;
  let shown: Struct[] = [];
  try {
    const [all, atCursor, others] = await Promise.all([layouts(state.rules), layouts(state.rules, cursor), state.compare ? layouts(state.compare) : []]);
    const name = [atCursor[0]?.name, state.struct, all[0]?.name].find((wanted) => all.some((struct) => struct.name === wanted));
    shown = all.filter((struct) => struct.name === name);
    shown.push(...others.filter((other) => other.name === name && shown.every(({ rules }) => rules !== other.rules)));
    const chip = (struct: Struct) => Object.assign(link("", struct.name, struct.location), { ariaPressed: String(struct.name === name) });
    fill(page.structs, [...new Map(all.map((struct) => [struct.name, struct])).values()].slice(0, MAX_LISTED).map(chip));
    fill(page.layout, shown.length > 0 ? drawLayout(shown, { uri, line: cursor.line }) : [notice("Declare a struct or a buffer to see its bytes.")]);
  } catch (error) {
    fill(page.structs, []);
    fill(page.layout, [notice(messageOf(error))]);
  }
  showReasons(shown, cursor);
  await showHostCode(uri, shown[0], state.host);
  return shown[0]?.name ?? "";
}
