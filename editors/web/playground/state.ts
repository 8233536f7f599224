// All that the page shows, and its form in a link. It lies after the `#`, which no server is sent.

export interface State {
  /** The file's extension, which tells the language and for GLSL the stage. */
  extension: string;
  text: string;
  flags: string;
  /** The offset of the cursor, which marks a member. */
  cursor: number;
  struct: string;
  /** Empty for the rules of the buffers that hold the struct. */
  rules: string;
  compare: string;
  host: string;
}

export const EMPTY: State = { extension: "wgsl", text: "", flags: "", cursor: 0, struct: "", rules: "", compare: "", host: "Rust" };

/** A short link can unpack to far more than a page can hold. */
export const MAX_BYTES = 4 << 20;
const VERSION = "1.";

export async function toFragment(state: State): Promise<string> {
  const packed = new Blob([JSON.stringify(state)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${VERSION}${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unpack(base64: string): Promise<string> {
  const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (character) => character.charCodeAt(0));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      // JSON's escapes may double a text.
      if (size > 2 * MAX_BYTES) throw new Error("the link holds too much");
      output.enqueue(chunk);
    },
  });
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(bounded)).text();
}

/** Rejects a damaged link. A key that is missing or of the wrong type has its default. */
export async function fromFragment(fragment: string): Promise<State> {
  if (!fragment.startsWith(`#${VERSION}`)) throw new Error("the link is of an unknown version");
  const given = JSON.parse(await unpack(fragment.slice(1 + VERSION.length))) as Record<string, unknown>;
  const known = Object.entries(EMPTY).filter(([key, value]) => typeof given[key] === typeof value);
  const state: State = { ...EMPTY, ...Object.fromEntries(known.map(([key]) => [key, given[key]])) };
  if (!/^\w{1,16}$/.test(state.extension)) throw new Error("the link names no language");
  return state;
}
