// One instance of the WebAssembly build. `src/wasm.rs` and `src/base/system/hosted.rs` are the other side.

import type { Files } from "./files.js";

/** By verb: what answers a question, given the rest of the question and its data. */
export type Answers = Record<string, (subject: string, data: Uint8Array) => unknown>;

interface Exports {
  memory: WebAssembly.Memory;
  start(): void;
  run(): number;
  receive(): void;
  catch_up(): void;
}

/** The instance cannot be used again. */
export class Stopped extends Error {
  constructor(
    readonly code: "limit-exceeded" | "internal-error",
    message: string,
  ) {
    super(message);
  }
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

function aboutFiles(files: Files): Answers {
  return {
    kind: (path) => files.kind(path),
    read: (path) => files.read(path),
    entries: (path) => files.entries(path),
    realPath: (path) => files.realPath(path),
    replace: (path, bytes) => files.replace(path, bytes),
    create: (path, bytes) => files.create(path, bytes),
    home: () => files.home(),
    variable: (name) => files.variable(name),
  };
}

function encode(answer: unknown = ""): Uint8Array {
  if (ArrayBuffer.isView(answer)) return answer as Uint8Array;
  return encoder.encode(typeof answer === "string" ? answer : JSON.stringify(answer));
}

/** The codes that Rust tells apart. Any other failure is passed on in words. */
const KNOWN_CODES = ["ENOENT", "ENOTDIR", "EEXIST", "EPIPE"];

export class Instance {
  private exports!: Exports;
  private answer: Uint8Array = new Uint8Array();
  private panic: string | undefined;
  private readonly answers: Answers;

  private constructor(files: Files, answers: Answers) {
    this.answers = { ...aboutFiles(files), ...answers, panic: (_, report) => (this.panic = decoder.decode(report)) };
  }

  static async start(module: WebAssembly.Module, files: Files, answers: Answers): Promise<Instance> {
    const instance = new Instance(files, answers);
    const host = { ask: instance.ask.bind(instance), take_answer: instance.takeAnswer.bind(instance) };
    instance.exports = (await WebAssembly.instantiate(module, { host })).exports as unknown as Exports;
    instance.exports.start();
    return instance;
  }

  /** Throws `Stopped`. */
  call<Name extends "run" | "receive" | "catch_up">(name: Name): ReturnType<Exports[Name]> {
    try {
      return this.exports[name]() as ReturnType<Exports[Name]>;
    } catch (error) {
      // A full stack is a RangeError, and in Firefox an InternalError.
      if (error instanceof Error && ["RangeError", "InternalError"].includes(error.name)) {
        throw new Stopped("limit-exceeded", "this is nested more deeply than the limit of the WebAssembly build's stack");
      }
      throw new Stopped("internal-error", `an internal error; please report it: ${this.panic ?? String(error)}`);
    }
  }

  /** Addresses are unsigned, and the buffer is replaced whenever the memory grows. */
  private bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }

  private ask(question: number, questionLength: number, data: number, dataLength: number): number {
    const text = decoder.decode(this.bytes(question, questionLength));
    const verb = text.split(" ", 1).join();
    try {
      this.answer = encode(this.answers[verb]?.(text.slice(verb.length + 1), this.bytes(data, dataLength).slice()));
      return this.answer.length;
    } catch (error) {
      if (!(error instanceof Error && "code" in error && typeof error.code === "string")) throw error;
      this.answer = encode(KNOWN_CODES.includes(error.code) ? error.code : error.message);
      return ~this.answer.length;
    }
  }

  private takeAnswer(destination: number): void {
    this.bytes(destination, this.answer.length).set(this.answer);
  }
}
