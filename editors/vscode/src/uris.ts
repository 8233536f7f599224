/** These hold the user's own text, which may look like a URI. */
const TEXTS = ["text", "newText", "message", "label", "value"];

/** A copy of a message, in which each URI that starts with `old` starts with `replacement`. */
export function withPrefix<Value>(message: Value, old: string, replacement: string): Value {
  const respell = (text: string) => (text.startsWith(old) ? replacement + text.slice(old.length) : text);
  const copy = (value: unknown): unknown => {
    if (typeof value === "string") return respell(value);
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map(copy);
    const fields: [string, unknown][] = Object.entries(value);
    // The keys of a workspace edit are URIs too.
    return Object.fromEntries(fields.map(([key, field]) => [respell(key), TEXTS.includes(key) ? field : copy(field)]));
  };
  return copy(message) as Value;
}
