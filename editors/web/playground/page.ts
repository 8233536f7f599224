// The elements of index.html, and small ways to fill them.

import { element } from "../../vscode/src/webview/dom.js";

function find<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

const all = <Id extends string, Type extends HTMLElement>(type: new () => Type, ...ids: Id[]) =>
  Object.fromEntries(ids.map((id) => [id, find(id, type)])) as Record<Id, Type>;

export const page = {
  ...all(HTMLSelectElement, "examples", "language", "rules", "compare", "host"),
  ...all(HTMLButtonElement, "open", "theme", "share", "copy"),
  ...all(HTMLInputElement, "file", "flags"),
  ...all(HTMLElement, "editor", "verdict", "problems", "structs", "why", "layout", "bindings", "code", "toast", "flag-ideas"),
};

/** Replaces the content, and keeps the keyboard's place in it. */
export function fill(parent: HTMLElement, children: (Node | string)[]): void {
  const buttons = () => [...parent.querySelectorAll("button")];
  const focused = buttons().findIndex((button) => button === document.activeElement);
  parent.replaceChildren(...children);
  buttons()[focused]?.focus({ preventScroll: true });
}

/** Text with code between backticks. */
export function withCode(text: string): (Node | string)[] {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

/** It stays until the next click or key, so that nobody has to read against a clock. */
export function toast(text: string): void {
  page.toast.textContent = text;
}

for (const name of ["pointerdown", "keydown"]) window.addEventListener(name, () => toast(""), { capture: true });

/** The server's refusals are plain objects. */
export function messageOf(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
}
