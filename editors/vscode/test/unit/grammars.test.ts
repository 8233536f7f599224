import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";
import { contributes } from "../../package.json";

const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar(scope) {
    const file = contributes.grammars.find(({ scopeName }) => scopeName === scope)?.path ?? scope;
    return Promise.resolve(textmate.parseRawGrammar(readFileSync(file, "utf8"), file));
  },
});

/** Checks the innermost scope of some tokens. An empty scope means plain text. */
function colours(language: string, source: string, expected: Record<string, string>): void {
  test(`${language}: ${source.split("\n")[0] ?? ""}`, async () => {
    const grammar = await registry.loadGrammar(contributes.grammars.find((it) => it.language === language)?.scopeName ?? "");
    assert(grammar);
    let state = textmate.INITIAL;
    const scopes = source.split("\n").flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      const ofTokens = tokens.flatMap(({ startIndex, endIndex, scopes }) =>
        Array<string>(endIndex - startIndex).fill(scopes.slice(1).at(-1) ?? ""),
      );
      return [...ofTokens.slice(0, line.length), ""];
    });
    for (const [text, scope] of Object.entries(expected)) {
      const start = source.indexOf(text);
      assert.deepEqual(new Set(scopes.slice(start, start + text.length)), new Set([scope]), text);
    }
  });
}

colours("wgsl", "/* a /* b */ nested */ @vertex fn main() -> vec4f { return scale(1.5e3f, p.x2); }", {
  nested: "comment.block",
  "@vertex": "storage.modifier.attribute",
  main: "entity.name.function",
  vec4f: "support.type",
  return: "keyword.control",
  "1.5e3f": "constant.numeric",
  "p.x2": "",
});

colours("wgsl", "#import bevy::{\n  mesh::get,\n}\n#ifdef SKINNED\nvar<uniform> a: array<Light, #{COUNT}>;", {
  "#import": "keyword.control.import",
  mesh: "entity.name.namespace",
  "#ifdef": "keyword.control.directive",
  uniform: "storage.modifier",
  Light: "entity.name.type",
  "#{COUNT}": "variable.other.constant",
});

colours("wesl", "import package::lights::{shade as lit};\n@if(fog) const x = 0x1Fu;", {
  import: "keyword.control.import",
  package: "variable.language",
  lights: "entity.name.namespace",
  "@if": "storage.modifier.attribute",
  "0x1Fu": "constant.numeric",
});

colours("hlsl", '#include "a.h"\n[numthreads(8, 1, 1)]\nvoid f(uint3 id : SV_GroupID) { float4x4 module = a[index]; }', {
  '"a.h"': "string.quoted.double",
  numthreads: "storage.modifier.attribute",
  SV_GroupID: "support.variable.semantic",
  float4x4: "support.type",
  module: "",
  index: "",
});

colours("glsl", "#version 450\nlayout(location = 0) out uvec4 c;\nvoid main() { c.x = gl_SampleID; }", {
  location: "storage.modifier.attribute",
  uvec4: "support.type",
  gl_SampleID: "support.variable",
});

colours("slang", "import scene.lights;\n[[vk::binding(0)]] ParameterBlock<Material> m; // note\npublic interface IShape {}", {
  "scene.lights": "entity.name.namespace",
  "vk::binding": "storage.modifier.attribute",
  ParameterBlock: "support.type",
  "// note": "comment.line.double-slash",
  public: "storage.modifier",
  IShape: "entity.name.type",
});

colours("spirv", 'OpName %main "a ; b" ; note\n%image = OpTypeImage %float 2D -17', {
  OpName: "keyword.other",
  "%main": "variable.other",
  '"a ; b"': "string.quoted.double",
  "; note": "comment.line.semicolon",
  OpTypeImage: "storage.type",
  "2D": "support.type.enumerant",
  "-17": "constant.numeric",
});
