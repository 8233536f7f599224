// The connection to the language server, which runs in a worker.

import * as cm from "@codemirror/lsp-client";
import { keymap } from "@codemirror/view";
import DOMPurify from "dompurify";
import wasmUrl from "shaderlens.wasm?url";
import type * as lsp from "vscode-languageserver-protocol";
import type { Requests as OwnRequests } from "../../vscode/src/protocol.js";
import type { Load, WriteFiles } from "../engine/worker.js";
import { toast } from "./page.js";

export const ROOT = "file:///playground";
/** Long enough for a slow download, since the first request waits for it. */
const TIMEOUT_MS = 600_000;

interface Requests extends OwnRequests {
  "textDocument/diagnostic": [lsp.DocumentDiagnosticParams, lsp.FullDocumentDiagnosticReport];
  "textDocument/semanticTokens/full": [lsp.SemanticTokensParams, lsp.SemanticTokens | null];
  "textDocument/inlayHint": [lsp.InlayHintParams, lsp.InlayHint[] | null];
}

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`status ${response.status}`);
  // Streaming needs a content type that not every static server sends.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
}

const worker = new Worker(new URL("../engine/worker.ts", import.meta.url), { type: "module" });
export const loaded = compile().then((wasm) => worker.postMessage({ wasm } satisfies Load));

function post(message: object): void {
  loaded.then(() => worker.postMessage(message), () => undefined);
}

export const client = new cm.LSPClient({
  rootUri: ROOT,
  timeout: TIMEOUT_MS,
  // A link may come from anyone, and its comments end up in hovers.
  sanitizeHTML: (html) => DOMPurify.sanitize(html, { FORBID_TAGS: ["a", "img", "style", "form"], FORBID_ATTR: ["style"] }),
  notificationHandlers: {
    "window/showMessage": (_, { message }: lsp.ShowMessageParams) => {
      toast(message);
      return true;
    },
  },
  extensions: [
    cm.serverCompletion(),
    cm.hoverTooltips(),
    cm.signatureHelp(),
    keymap.of([...cm.formatKeymap, ...cm.renameKeymap, ...cm.jumpToDefinitionKeymap, ...cm.findReferencesKeymap]),
  ],
}).connect({
  send: (message) => post(JSON.parse(message) as object),
  subscribe: (handler) => (worker.onmessage = ({ data }) => handler(JSON.stringify(data))),
  unsubscribe: () => (worker.onmessage = null),
});

export function request<Method extends keyof Requests>(method: Method, params: Requests[Method][0]): Promise<Requests[Method][1]> {
  return client.request(method, params);
}

export async function disassemble(content: Uint8Array): Promise<string> {
  const uri = `${ROOT}/dropped.spv`;
  await client.initializing;
  post({ method: "shaderlens/writeFiles", params: { files: [{ uri, content }] } } satisfies WriteFiles);
  return (await request("shaderlens/disassemble", { uri })).text;
}
