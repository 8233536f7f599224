import type { Location } from "vscode-languageclient";
import type { Binding, Struct } from "../protocol";

export interface Cursor {
  uri: string;
  line: number;
}

export type ToView =
  | { kind: "layout"; structs: Struct[]; cursor?: Cursor }
  | { kind: "bindings"; bindings: Binding[] }
  | { kind: "notice"; text: string };

export type FromView = { kind: "refresh"; compareWith: string } | { kind: "reveal"; location: Location };
