// The extension's entry in VS Code for the Web. The server is the WebAssembly build, in a worker.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/browser";
import type { Load, WriteFiles } from "../../web/engine/worker";
import { FILE_SCHEME } from "./documents";
import { start } from "./extension";
import { type Copy, Mirror } from "./mirror";
import type { Program } from "./server";
import { withPrefix } from "./uris";

export { deactivate } from "./extension";

let running: vscode.Disposable | undefined;

export function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push({ dispose: () => void running?.dispose() });
  return start(context, findProgram);
}

async function findProgram({ extensionUri }: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<Program> {
  const bundled = async (name: string) => new Uint8Array(await vscode.workspace.fs.readFile(vscode.Uri.joinPath(extensionUri, "dist", name)));
  const wasm = await bundled("shaderlens.wasm");
  // The extension's own URI may have a scheme that only the editor can read.
  const script = URL.createObjectURL(new Blob([await bundled("worker.js")], { type: "text/javascript" }));
  const connect = async () => {
    running?.dispose();
    const worker = new Worker(script);
    worker.postMessage({ wasm } satisfies Load);
    const transports = transportsTo(worker);
    const copy: Copy = (files) => transports.writer.write({ jsonrpc: "2.0", ...writeFiles(files) });
    const mirror = new Mirror(copy, log);
    running = vscode.Disposable.from(mirror, { dispose: () => worker.terminate() });
    // Before `initialize`, so that no shader is judged without what it includes.
    await mirror.copyWorkspace();
    return transports;
  };
  return { name: "the WebAssembly server", createClient: (options) => new Client(connect, options) };
}

function writeFiles(files: WriteFiles["params"]["files"]): WriteFiles {
  return { method: "shaderlens/writeFiles", params: { files } };
}

/** The server knows only `file:` URIs, so the workspace's are respelt on the way there and back. */
function transportsTo(worker: Worker): lsp.MessageTransports {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.with({ path: "/", query: "", fragment: "" });
  const [ours, theirs] = [(root ?? vscode.Uri.from({ scheme: FILE_SCHEME, path: "/" })).toString(), "file:///"];
  const [reader, writer] = [new lsp.BrowserMessageReader(worker), new lsp.BrowserMessageWriter(worker)];
  const [listen, write] = [reader.listen.bind(reader), writer.write.bind(writer)];
  reader.listen = (receive) => listen((message) => receive(withPrefix(message, theirs, ours)));
  writer.write = (message) => write(withPrefix(message, ours, theirs));
  return { reader, writer };
}

class Client extends lsp.BaseLanguageClient {
  constructor(
    private readonly connect: () => Promise<lsp.MessageTransports>,
    options: lsp.LanguageClientOptions,
  ) {
    super("shaderlens", "shaderlens", options);
  }

  protected createMessageTransports(): Promise<lsp.MessageTransports> {
    return this.connect();
  }
}
