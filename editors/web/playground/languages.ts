// The languages on offer, and what the field of flags means in each.

interface Language {
  extension: string;
  label: string;
  /** Flags worth trying. The first is the field's placeholder. */
  ideas: string[];
  /** The server's settings for the text of the field. Throws at a flag that it does not know. */
  settings: (flags: string) => object;
}

const compilerFlags = (flags: string) => ({ flags: flags.trim() || null });

/** Each flag with its value, if it is one of those that take one. */
function split(flags: string, withValue: string[], alone: string[] = []): [string, string][] {
  const words = flags.replace(/(^|\s)-D(?=\S)/g, " -D ").replace(/(--[\w-]+)=/g, "$1 ").match(/\S+/g) ?? [];
  const found: [string, string][] = [];
  for (let flag = words.shift(); flag !== undefined; flag = words.shift()) {
    if (![...withValue, ...alone].includes(flag)) throw new Error(`This language takes ${[...withValue, ...alone].join(", ")}, and not ${flag}.`);
    const value = withValue.includes(flag) ? words.shift() : "";
    if (value === undefined) throw new Error(`${flag} needs a value.`);
    found.push([flag, value]);
  }
  return found;
}

function wgslSettings(flags: string): object {
  const given = split(flags, ["--dialect", "-D"]);
  const define = ([, text]: [string, string]): [string, boolean | number | string] => {
    const [name = "", value = "true"] = text.split("=");
    return [name, /^(true|false|-?[1-9]\d*|0)$/.test(value) ? (JSON.parse(value) as boolean | number) : value];
  };
  const defines = Object.fromEntries(given.filter(([flag]) => flag === "-D").map(define));
  return { defines, wgsl: { dialect: given.findLast(([flag]) => flag === "--dialect")?.[1] ?? null } };
}

function spirvSettings(flags: string): object {
  const switches = ["--relax-block-layout", "--scalar-block-layout", "--uniform-buffer-standard-layout", "--skip-block-layout"];
  return { spirv: Object.fromEntries(split(flags, ["--target-env"], switches).map(([flag, value]) => [flag.slice(2), value || true])) };
}

const glsl = (extension: string, stage: string): Language => ({
  extension,
  label: `GLSL ${stage}`,
  ideas: ["-V --target-env vulkan1.3", "-G", "-V --auto-map-bindings", "-DNAME=1"],
  settings: compilerFlags,
});

export const LANGUAGES: Language[] = [
  { extension: "wgsl", label: "WGSL", ideas: ["--dialect naga"], settings: wgslSettings },
  { extension: "wesl", label: "WESL", ideas: ["-D FEATURE", "--dialect naga"], settings: wgslSettings },
  {
    extension: "slang",
    label: "Slang",
    ideas: ["-target hlsl", "-target metal", "-target wgsl", "-fvk-use-scalar-layout", "-matrix-layout-row-major"],
    settings: compilerFlags,
  },
  {
    extension: "hlsl",
    label: "HLSL",
    ideas: ["-spirv -fvk-use-dx-layout", "-spirv", "-Zpr", "-T cs_6_6 -enable-16bit-types", "-HV 2018"],
    settings: compilerFlags,
  },
  glsl("vert", "vertex"),
  glsl("frag", "fragment"),
  glsl("comp", "compute"),
  glsl("glsl", "any stage"),
  { extension: "spvasm", label: "SPIR-V", ideas: ["--target-env vulkan1.3", "--scalar-block-layout"], settings: spirvSettings },
];

/** The server knows more extensions than the list has, such as those of GLSL's other stages. */
export function languageOf(extension: string): Language {
  return LANGUAGES.find((it) => it.extension === extension) ?? { extension, label: `.${extension}`, ideas: [], settings: compilerFlags };
}
