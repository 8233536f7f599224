// The language server of the WebAssembly build.
//
// WebAssembly cannot unwind, so a panic or a full stack ends the instance. Another is then told all that the first
// knew, and the client sees only one failed request, or one diagnostic.

import type { Files } from "./files.js";
import { Instance, Stopped } from "./instance.js";

/** Of a message, the parts that are looked at here. */
export interface Message {
  jsonrpc?: string;
  id?: number | string | null;
  method?: string;
  params?: { textDocument?: { uri: string }; contentChanges?: { range?: unknown }[]; [other: string]: unknown };
  result?: unknown;
  error?: { code: number; message: string };
}

const INTERNAL_ERROR = -32603;
const START = { line: 0, character: 0 };
const uriOf = (message: Message) => message.params?.textDocument?.uri;

/** The messages that make a server's state. */
class History {
  messages: Message[] = [];

  note(message: Message): void {
    const forget = (isStale: (old: Message) => boolean) => (this.messages = this.messages.filter((old) => !isStale(old)));
    const isAlike = (old: Message) => old.method === message.method && uriOf(old) === uriOf(message);
    switch (message.method) {
      case "textDocument/didClose":
        forget((old) => uriOf(old) === uriOf(message));
        return;
      case "textDocument/didChange":
        if (message.params?.contentChanges?.some(({ range }) => !range)) forget(isAlike);
        break;
      case "workspace/didChangeConfiguration":
        forget(isAlike);
        break;
      case "initialize":
      case "initialized":
      case "textDocument/didOpen":
      case "workspace/didChangeWorkspaceFolders":
        break;
      default:
        return;
    }
    this.messages.push(message);
  }

  get lastEdited(): string | undefined {
    return this.messages.map(uriOf).findLast((uri) => uri !== undefined);
  }
}

export class Server {
  private instance: Instance | undefined;
  private readonly history = new History();
  private current: Message = {};
  private isReplaying = false;
  private waiting = 0;
  private work = Promise.resolve();

  /** `later` runs a task after the messages that have already arrived. */
  constructor(
    private readonly module: WebAssembly.Module,
    private readonly files: Files,
    private readonly send: (message: Message) => void,
    private readonly later: (task: () => void) => void,
  ) {}

  receive(message: Message): void {
    this.waiting++;
    this.queue(async () => {
      await this.handle(message);
      this.later(() => --this.waiting === 0 && this.queue(() => this.catchUp()));
    });
  }

  /** Resolves once all that was received is handled. */
  async settled(): Promise<void> {
    await this.work;
  }

  private queue(task: () => Promise<void>): void {
    this.work = this.work.then(task);
  }

  private async handle(message: Message): Promise<void> {
    const stop = await this.attempt((instance) => this.pass(instance, message));
    this.history.note(message);
    if (!stop || message.id === undefined || message.method === undefined) return;
    const failure =
      message.method === "textDocument/diagnostic"
        ? { result: { kind: "full", items: [diagnostic(stop)] } }
        : { error: { code: INTERNAL_ERROR, message: stop.message } };
    this.send({ jsonrpc: "2.0", id: message.id, ...failure });
  }

  private async catchUp(): Promise<void> {
    const stop = await this.attempt((instance) => instance.call("catch_up"));
    const uri = stop && this.history.lastEdited;
    if (!uri) return;
    this.send({ jsonrpc: "2.0", method: "textDocument/publishDiagnostics", params: { uri, diagnostics: [diagnostic(stop)] } });
  }

  private async attempt(work: (instance: Instance) => void): Promise<Stopped | undefined> {
    try {
      this.instance ??= await this.start();
      work(this.instance);
      return undefined;
    } catch (error) {
      this.instance = undefined;
      return error instanceof Stopped ? error : new Stopped("internal-error", String(error));
    }
  }

  private async start(): Promise<Instance> {
    const instance = await Instance.start(this.module, this.files, {
      message: () => this.current,
      send: (_, body) => {
        const message = JSON.parse(new TextDecoder().decode(body)) as Message;
        // The client has had its answer to `initialize`.
        if (!this.isReplaying || message.method !== undefined) this.send(message);
      },
    });
    this.isReplaying = true;
    try {
      for (const message of this.history.messages) this.pass(instance, message);
    } finally {
      this.isReplaying = false;
    }
    return instance;
  }

  private pass(instance: Instance, message: Message): void {
    this.current = message;
    instance.call("receive");
  }
}

function diagnostic({ code, message }: Stopped): object {
  return { range: { start: START, end: START }, severity: 1, source: "shaderlens", code, message };
}
