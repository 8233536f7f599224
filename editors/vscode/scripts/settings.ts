// Writes the schema and the extension's settings from `shaderlens schema`. With `--check`, fails if they are stale.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { choices, type Schema } from "../src/schema";
import { serverPath } from "./server";

interface Manifest {
  contributes: { configuration: { title: string; properties: Record<string, unknown> }[] };
}

/** Null is the default, so that a setting overrides `shaderlens.toml` only where the user gives one. */
function setting({ description, ...schema }: Schema): object {
  const common = { default: null, markdownDescription: description?.replace(/(?<!\n)\n(?!\n)/g, " ") };
  const values = choices(schema);
  if (values.length > 0) {
    return {
      type: ["string", "null"],
      enum: [null, ...values.map(({ value }) => value)],
      enumItemLabels: ["as in shaderlens.toml", ...values.map(({ value }) => value)],
      markdownEnumDescriptions: ["", ...values.map((choice) => choice.description ?? "")],
      ...common,
    };
  }
  return { ...schema, type: schema.type && [...new Set([schema.type, "null"].flat())], ...common };
}

/** Not even a trusted workspace may switch a compiler on. */
function scopeOf(key: string): { scope?: string } {
  return key === "compile-on-save" ? { scope: "machine" } : {};
}

const schema = JSON.parse(execFileSync(serverPath, ["schema"], { encoding: "utf8" })) as Schema;
const manifest = JSON.parse(readFileSync("package.json", "utf8")) as Manifest;
const settings = Object.entries(schema.properties ?? {}).filter(([key]) => key !== "version");
manifest.contributes.configuration[1] = {
  title: "Project",
  properties: Object.fromEntries(settings.map(([key, value]) => [`shaderlens.${key}`, { ...setting(value), ...scopeOf(key) }])),
};

for (const [file, content] of Object.entries({ "shaderlens.schema.json": schema, "package.json": manifest })) {
  const text = `${JSON.stringify(content, null, 2)}\n`;
  if (!process.argv.includes("--check")) {
    writeFileSync(file, text);
  } else if (readFileSync(file, "utf8") !== text) {
    console.error(`${file} does not match \`shaderlens schema\`: run \`npm run settings\` in editors/vscode`);
    process.exitCode = 1;
  }
}
