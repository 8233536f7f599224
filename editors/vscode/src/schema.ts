// The part of JSON Schema that `shaderlens schema` uses.

export interface Schema {
  type?: string | string[];
  description?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

/** The keys of the table at a path such as `host.pairs` or `variants.low`. */
export function keysAt(schema: Schema, [key, ...rest]: string[]): Record<string, Schema> {
  const table = schema.items ?? schema;
  if (key === undefined) return table.properties ?? {};
  const inner = table.properties?.[key] ?? table.additionalProperties;
  return typeof inner === "object" ? keysAt(inner, rest) : {};
}

export interface Choice {
  value: string;
  description: string | undefined;
}

/** The strings that a schema lists as its values. */
export function choices(schema: Schema): Choice[] {
  const own = [schema.const, ...(schema.enum ?? [])]
    .filter((value) => typeof value === "string")
    .map((value) => ({ value, description: schema.const === value ? schema.description : undefined }));
  return [...own, ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap(choices)];
}
