import { createApi } from "./api.js";

export { ShaderError } from "./api.js";

async function module(): Promise<WebAssembly.Module> {
  // Bundlers know this form, and copy the file.
  const response = await fetch(new URL("./shaderlens.wasm", import.meta.url));
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export const { check, reflect, emit, run } = createApi({ module });
