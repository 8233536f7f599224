import { createApi } from "./api.js";
import { compile, disk } from "./disk.js";
import type { Api } from "./types.js";

export { ShaderError } from "./api.js";
export type * from "./types.js";

const api = createApi({ module: compile, disk });

/** The errors and warnings of files and folders. Rejects only if the job cannot be done. */
export const check: Api["check"] = api.check;
/** A shader's entry points, resources and layouts. Rejects if it has an error. */
export const reflect: Api["reflect"] = api.reflect;
/** Host code with the layouts of a shader's structs. Rejects if it has an error. */
export const emit: Api["emit"] = api.emit;
/** Any command, by its arguments. */
export const run: Api["run"] = api.run;
