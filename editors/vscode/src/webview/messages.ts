import type { Location } from "vscode-languageclient";
import type { Binding, Struct } from "../protocol";

export type ToView =
  | { kind: "layout"; structs: Struct[] }
  | { kind: "bindings"; bindings: Binding[] }
  | { kind: "notice"; text: string };

export type FromView = { kind: "refresh"; compareWith: string } | { kind: "reveal"; location: Location };
