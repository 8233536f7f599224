// A web worker that serves the protocol, over files in memory. Its first message is a `Load`.

import { MemoryFiles } from "./files.js";
import { type Message, Server } from "./server.js";

export interface Load {
  wasm: WebAssembly.Module | Uint8Array<ArrayBuffer>;
}

/** Stands in for the disk. A file without content is removed. */
export interface WriteFiles {
  method: "shaderlens/writeFiles";
  params: { files: { uri: string; content?: Uint8Array }[] };
}

const CHANGED = 2;
const files = new MemoryFiles();

// Browsers stretch a chain of timers to 4 ms each, and not a chain of messages.
const tasks: (() => void)[] = [];
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => tasks.shift()?.();

function later(task: () => void): void {
  tasks.push(task);
  port2.postMessage(null);
}

async function load({ wasm }: Load): Promise<Server> {
  const module = ArrayBuffer.isView(wasm) ? await WebAssembly.compile(wasm as Uint8Array<ArrayBuffer>) : wasm;
  return new Server(module, files, (message) => self.postMessage(message), later);
}

function write({ params }: WriteFiles): Message {
  for (const { uri, content } of params.files) {
    const path = decodeURIComponent(new URL(uri).pathname);
    if (content) files.write(path, content);
    else files.remove(path);
  }
  const changes = params.files.map(({ uri }) => ({ uri, type: CHANGED }));
  return { jsonrpc: "2.0", method: "workspace/didChangeWatchedFiles", params: { changes } };
}

self.onmessage = ({ data }: MessageEvent<Load>) => {
  const loaded = load(data);
  loaded.catch(reportError);
  self.onmessage = async ({ data: message }: MessageEvent<Message>) => {
    const server = await loaded;
    server.receive(message.method === "shaderlens/writeFiles" ? write(message as WriteFiles) : message);
  };
};
