// The script of both views.

import { drawBindings } from "./bindings";
import { element } from "./dom";
import { drawLayout, RULES } from "./layout";
import type { FromView, ToView } from "./messages";

const host = acquireVsCodeApi<{ compareWith: string }>();
let shown = "";

function send(message: FromView): void {
  host.postMessage(message);
}

const comparison = (() => {
  const select = element("select", "", new Option("nothing", ""), ...RULES.map((rules) => new Option(rules)));
  select.value = host.getState()?.compareWith ?? "";
  select.addEventListener("change", () => send({ kind: "refresh", ...host.setState({ compareWith: select.value }) }));
  return element("label", "compare", "Compare with ", select);
})();

document.addEventListener("reveal", ({ detail }) => send({ kind: "reveal", location: detail }));

function draw(message: ToView): Node[] {
  if (message.kind === "bindings") return drawBindings(message.bindings);
  if (message.kind === "layout" && message.structs.length > 0) return [comparison, ...drawLayout(message.structs, message.cursor)];
  return [element("p", "quiet", message.kind === "notice" ? message.text : "This file has no struct.")];
}

window.addEventListener("message", ({ data }: MessageEvent<ToView>) => {
  const next = JSON.stringify(data);
  if (next === shown) return;
  shown = next;
  const focused = document.activeElement;
  document.body.replaceChildren(...draw(data));
  if (focused instanceof HTMLSelectElement) focused.focus();
  document.querySelector("tr.current")?.scrollIntoView({ block: "nearest" });
});

const steps: Record<string, number | undefined> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

window.addEventListener("keydown", (event) => {
  const step = steps[event.key];
  if (!step || event.target instanceof HTMLSelectElement) return;
  const stops = [...document.querySelectorAll("button")].filter((button) => button.tabIndex === 0);
  stops[Math.max(0, stops.findIndex((button) => button === document.activeElement) + step)]?.focus();
  event.preventDefault();
});

send({ kind: "refresh", compareWith: host.getState()?.compareWith ?? "" });
