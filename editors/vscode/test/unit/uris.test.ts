import assert from "node:assert/strict";
import { test } from "node:test";
import { withPrefix } from "../../src/uris";

test("URIs are respelt as values and as keys, and the user's text is not", () => {
  const content = new Uint8Array([1]);
  const message = (start: string) => ({
    changes: { [`${start}a.wgsl`]: [{ newText: "file:///b" }] },
    files: [{ uri: `${start}a.wgsl`, content }, { uri: "untitled:1", version: null }],
  });
  assert.deepEqual(withPrefix(message("file:///"), "file:///", "vscode-vfs://github/"), message("vscode-vfs://github/"));
});
