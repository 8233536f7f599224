// The script of both views.

import { drawBindings } from "./bindings";
import { element, host, send } from "./dom";
import { drawLayout } from "./layout";
import type { ToView } from "./messages";

let shown = "";

function draw(message: ToView): Node[] {
  if (message.kind === "bindings") return drawBindings(message.bindings);
  if (message.kind === "layout" && message.structs.length > 0) return drawLayout(message.structs, message.cursor);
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
