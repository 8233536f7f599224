// What the server offers beyond standard LSP. `docs/editors.md` describes each request.

import type { Diagnostic, Location, Position, TextDocumentIdentifier } from "vscode-languageclient";

export interface Member {
  name: string;
  type: string;
  /** From the start of the struct that directly holds the member. */
  offset: number;
  size: number;
  align: number;
  stride?: number;
  runtime_sized?: boolean;
  members: Member[];
  location?: Location | null;
}

export interface ByteRange {
  offset: number;
  size: number;
}

/** What a layout or a binding rests on, besides the source. */
export interface Basis {
  flags: { flag: string; origin: string }[];
  assumed_absent: string[];
}

export interface Compilation {
  facts: { key: string; value: string; origin: string }[];
  /** For a header: the paths of the files that include it. It is judged in the first. */
  includers: string[];
  notes: string[];
}

export interface Struct {
  basis?: Basis;
  name: string;
  rules: string;
  size: number | null;
  align: number | null;
  members: Member[];
  padding: ByteRange[];
  /** How many bytes are unused, those within arrays and matrices too. */
  padding_bytes?: number | null;
  /** All unused bytes, those within arrays and matrices too. Null if there are too many runs to list. */
  gaps?: ByteRange[] | null;
  location?: Location | null;
  /** The buffer that gives the struct these rules. */
  holder: string | null;
  /** Why there is no layout. */
  unknown: string | null;
}

export interface Binding {
  basis?: Basis;
  name: string;
  entry_point: string | null;
  /** Both are null for what takes no slot, such as a push constant. */
  set: number | null;
  binding: number | null;
  count: number | null;
  kind: string;
  register?: string | null;
  location?: Location | null;
  collides: boolean;
}

export interface Variants {
  target: string;
  targets: string[];
  variant: string | null;
  variants: string[];
}

export interface HostLanguage {
  to: "rust" | "c" | "cpp" | "csharp" | "typescript";
  library?: "glam" | "glm" | "numerics" | "unity";
}

interface InDocument {
  textDocument: TextDocumentIdentifier;
}

/** Each request's parameters and result. */
export interface Requests {
  "shaderlens/layout": [InDocument & { position?: Position; rules?: string }, { structs: Struct[] }];
  "shaderlens/bindings": [InDocument, { bindings: Binding[] }];
  "shaderlens/emit": [InDocument & HostLanguage & { position?: Position; rules?: string }, { text: string }];
  "shaderlens/compilation": [InDocument, Compilation];
  "shaderlens/expand": [InDocument & { position?: Position }, { text: string }];
  "shaderlens/compilerOutput": [InDocument, { text: string }];
  "shaderlens/variants": [InDocument, Variants];
  "shaderlens/disassemble": [{ uri: string }, { text: string; diagnostics: Diagnostic[] }];
}
