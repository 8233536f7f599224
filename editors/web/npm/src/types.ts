// The options of the API, and the JSON of the commands. `null` means not known, or not applicable.

/** Each is the command line's flag of that name. */
export interface Options {
  /** Texts and binaries by path. They take the place of the disk, and are required where there is none. */
  files?: Record<string, string | Uint8Array>;
  /** Where relative paths start. The default is the working directory, or with `files` their root. */
  directory?: string;
  language?: "wgsl" | "wesl" | "slang" | "hlsl" | "glsl" | "spirv";
  /** The compiler's own flags, as the build passes them to slangc, dxc, glslang or glslc. */
  flags?: string;
  searchPaths?: string[];
  /** `NAME` or `NAME=VALUE`. */
  defines?: string[];
  compiler?: string;
  target?: "spirv" | "hlsl" | "metal" | "wgsl" | "cuda" | "cpp";
  targetEnv?: string;
  dialect?: string;
  entry?: string;
  stage?: string;
  variant?: string;
  deny?: string[];
  allow?: string[];
  /** Hears of each file that is read, by its absolute path: those to watch. */
  onRead?: (path: string) => void;
}

export type Rules = "wgsl" | "std140" | "std430" | "scalar" | "d3d-cbuffer" | "d3d-structured" | "metal" | "cuda" | "c";

export interface EmitOptions extends Options {
  to: "rust" | "c" | "cpp" | "csharp" | "typescript";
  library?: "glam" | "glm" | "numerics" | "unity";
  /** The default is every struct in the file. */
  struct?: string;
  rules?: Rules;
  /** Also write the binding numbers, and for WGSL the layouts of bind groups and vertices. */
  module?: boolean;
}

export interface Output {
  /** 0: no errors. 1: errors in the input. 2: the job could not be done. */
  status: number;
  stdout: string;
  stderr: string;
}

/** Lines and columns count from 1, and columns count characters. */
export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  /** In a SPIR-V binary, whose lines are those of its disassembly. */
  byte_offset?: number;
}

export interface Diagnostic extends Place {
  severity: "error" | "warning" | "info" | "hint";
  code: string;
  compiler_code?: string;
  message: string;
  help?: string;
  related?: (Place & { message: string })[];
}

export interface Member {
  name: string;
  type: string;
  /** From the start of the struct that directly holds the member. */
  offset: number;
  size: number;
  align: number;
  stride?: number;
  runtime_sized?: boolean;
  padding_bytes: number;
  members: Member[];
}

/** What a layout or a binding rests on, besides the source. */
export interface Basis {
  flags: { flag: string; origin: string }[];
  assumed_absent: string[];
}

export interface Struct {
  name: string;
  rules: string;
  size: number | null;
  align: number | null;
  /** The buffer that gives the struct these rules. */
  holder: string | null;
  basis: Basis;
  /** Why there is no layout. */
  unknown: string | null;
  members: Member[];
  padding: { offset: number; size: number }[];
  padding_bytes: number | null;
}

export interface BindingType {
  kind: string;
  access: string | null;
  sample_type: string | null;
  dimension: string | null;
  format: string | null;
  multisampled: boolean | null;
  comparison: boolean | null;
  min_size: number | null;
}

export interface Resource {
  name: string;
  entry_point: string | null;
  set: number | null;
  binding: number | null;
  count: number | null;
  kind: string;
  register?: string;
  explicit: boolean;
  collides: boolean;
  basis: Basis;
  note?: string;
  struct: string | null;
  webgpu: BindingType | null;
}

export interface Varying {
  name: string;
  location: number;
  semantic: string | null;
  type: string;
  scalar: string;
  components: number;
  slots: number;
  interpolation: string | null;
}

export interface EntryPoint {
  name: string;
  stage: string;
  presumed: boolean;
  /** Null for a stage without workgroups. A side is null where the pipeline may set it. */
  workgroup_size: [number | null, number | null, number | null] | null;
  inputs: Varying[] | null;
  outputs: Varying[] | null;
  resources: string[] | null;
}

export interface Reflection {
  version: number;
  language: string | null;
  entry_points: EntryPoint[];
  resources: Resource[];
  structs: Struct[];
}

export interface Api {
  check: (paths: string | string[], options?: Options) => Promise<Diagnostic[]>;
  reflect: (path: string, options?: Options) => Promise<Reflection>;
  emit: (path: string, options: EmitOptions) => Promise<string>;
  run: (args: string[], options?: Pick<Options, "files" | "directory" | "onRead">) => Promise<Output>;
}
