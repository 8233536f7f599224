// The WebAssembly build's server, on standard input and output.

import type { Files } from "../../engine/files.js";
import { type Message, Server } from "../../engine/server.js";

const PARSE_ERROR = -32700;

function send(message: Message): void {
  const body = JSON.stringify(message);
  process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

export async function* bodies(input: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let chunks: Buffer[] = [];
  let size = 0;
  let length: number | undefined;
  const take = (count: number) => {
    const all = Buffer.concat(chunks);
    [chunks, size] = [[all.subarray(count)], size - count];
    return all.toString("utf8", 0, count);
  };
  for await (const chunk of input) {
    chunks.push(chunk);
    size += chunk.length;
    for (;;) {
      if (length === undefined) {
        const end = Buffer.concat(chunks).indexOf("\r\n\r\n");
        if (end < 0) break;
        const stated = /content-length: *(\d+)/i.exec(take(end + 4))?.[1];
        length = stated === undefined ? undefined : Number(stated);
      } else if (size >= length) {
        yield take(length);
        length = undefined;
      } else break;
    }
  }
}

function parse(body: string): Message | undefined {
  try {
    const value: unknown = JSON.parse(body);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export async function serve(module: WebAssembly.Module, files: Files): Promise<void> {
  const server = new Server(module, files, send, setImmediate);
  // The protocol asks for status 1 unless the client shut the server down first.
  process.exitCode = 1;
  for await (const body of bodies(process.stdin)) {
    const message = parse(body);
    if (message?.method === "exit") break;
    if (message?.method === "shutdown") process.exitCode = 0;
    if (message) server.receive(message);
    else send({ jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message: "the message is no JSON object" } });
  }
  await server.settled();
}
