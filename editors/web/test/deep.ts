// Shaders of any depth, one for each way in which a front end recurses.

type Shape = (depth: number) => string;

const nest = (open: string, inner: string, close: string, depth: number) => open.repeat(depth) + inner + close.repeat(depth);
const lines = (depth: number, line: (index: number) => string) => Array.from({ length: depth }, (_, index) => line(index + 1));
/** Each needs the one before. */
const rising = (depth: number, line: (index: number) => string) => lines(depth, line).join("\n");
/** Each needs the one after. */
const falling = (depth: number, line: (index: number) => string) => lines(depth, line).reverse().join("\n");

const wgslMain = (body: string) => `\n@compute @workgroup_size(1) fn main() { var x = 1; ${body} }`;

const wgsl: Record<string, Shape> = {
  brackets: (n) => wgslMain(`x = ${nest("(", "x", ")", n)};`),
  calls: (n) => wgslMain(`x = ${nest("abs(", "x", ")", n)};`),
  blocks: (n) => wgslMain(nest("if x > 0 { ", "x++;", " }", n)),
  operators: (n) => wgslMain(`x = x${" + x".repeat(n)};`),
  negations: (n) => wgslMain(`x = ${"~".repeat(n)}x;`),
  branches: (n) => wgslMain(`if x > 0 {}${" else if x > 1 {}".repeat(n)}`),
  arrays: (n) => `@group(0) @binding(0) var<storage> a: ${nest("array<", "f32", ", 1>", n)};`,
  constants: (n) => `${falling(n, (i) => `const c${i} = c${i - 1} + 1;`)}\nconst c0 = 1;`,
  aliases: (n) => `${falling(n, (i) => `alias A${i} = A${i - 1};`)}\nalias A0 = f32;`,
  structs: (n) => `${falling(n, (i) => `struct S${i} { a: S${i - 1} }`)}\nstruct S0 { a: f32 }\n@group(0) @binding(0) var<storage> s: S${n};`,
  functions: (n) => `${wgslMain(`f${n}();`)}\n${falling(n, (i) => `fn f${i}() { f${i - 1}(); }`)}\nfn f0() {}`,
};

function cLike(head: string, main: string, constant: string, buffer: (type: string) => string): Record<string, Shape> {
  const program = (top: string, body = "") => `${head}${top}\n${main} { int x = 1; ${body} }\n`;
  return {
    brackets: (n) => program("", `x = ${nest("(", "x", ")", n)};`),
    calls: (n) => program("", `x = ${nest("abs(", "x", ")", n)};`),
    blocks: (n) => program("", nest("if (x > 0) { ", "x++;", " }", n)),
    operators: (n) => program("", `x = x${" + x".repeat(n)};`),
    sums: (n) => program(`${constant} c = 1${" + 1".repeat(n)};`, "int a[c];"),
    negations: (n) => program("", `x = ${"~".repeat(n)}x;`),
    assignments: (n) => program("", `${"x = ".repeat(n)}1;`),
    choices: (n) => program("", `x = ${"x > 0 ? 1 : ".repeat(n)}0;`),
    members: (n) => program("", `x = x${".x".repeat(n)};`),
    branches: (n) => program("", `if (x > 0) {}${" else if (x > 1) {}".repeat(n)}`),
    arrays: (n) => program(`struct S { float a${"[1]".repeat(n)}; };\n${buffer("S")}`),
    constants: (n) => program(`${constant} c0 = 1;\n${rising(n, (i) => `${constant} c${i} = c${i - 1} + 1;`)}`, `int a[c${n}];`),
    structs: (n) => program(`struct S0 { float a; };\n${rising(n, (i) => `struct S${i} { S${i - 1} a; };`)}\n${buffer(`S${n}`)}`),
    functions: (n) => program(`void f0() {}\n${rising(n, (i) => `void f${i}() { f${i - 1}(); }`)}`, `f${n}();`),
    macros: (n) => program(`#define M0 1\n${rising(n, (i) => `#define M${i} M${i - 1}`)}`, `x = M${n};`),
    arguments: (n) => program("#define M(a) a", `x = ${nest("M(", "1", ")", n)};`),
    conditions: (n) => program(`#if ${nest("(", "1", ")", n)}\n#endif`),
  };
}

const constantBuffer = (type: string) => `ConstantBuffer<${type}> b;`;

const slang: Record<string, Shape> = {
  ...cLike("", '[shader("compute")] [numthreads(1, 1, 1)] void main()', "static const int", constantBuffer),
  later: (n) => `${falling(n, (i) => `static const int c${i} = c${i - 1} + 1;`)}\nstatic const int c0 = 1;\nstruct S { float a[c${n}]; }`,
  aliases: (n) => `${falling(n, (i) => `typealias A${i} = A${i - 1};`)}\ntypealias A0 = float;`,
  generics: (n) => `struct B<T> { T a; }\n${constantBuffer(nest("B<", "float", " >", n))}`,
};

const hlsl: Record<string, Shape> = {
  ...cLike("", "[numthreads(1, 1, 1)] void main()", "static const int", constantBuffer),
  templates: (n) => `template <int N> struct F { static const int v = F<N - 1>::v + 1; };
    template <> struct F<0> { static const int v = 0; };\nstatic int a[F<${n}>::v];`,
};

const glsl = cLike("#version 450\nlayout(local_size_x = 1) in;\n", "void main()", "const int", (type) => `layout(binding = 0) buffer B { ${type} b; };`);

const spirv: Record<string, Shape> = {
  structs: (n) => `OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%t0 = OpTypeFloat 32
    ${rising(n, (i) => `%t${i} = OpTypeStruct %t${i - 1}`)}`,
};

const javascript: Record<string, Shape> = {
  brackets: (n) => `const a = ${nest("(", "/* wgsl */ `const a = 1;`", ")", n)};`,
  operators: (n) => `const a = /* wgsl */ \`const a = 1;\`${' + " "'.repeat(n)};`,
};

const rustBuilding = (value: string) => `fn f(d: &D) { let a = ${value}; d.create_render_pipeline(a); }`;

const rust: Record<string, Shape> = {
  brackets: (n) => rustBuilding(nest("(", "1", ")", n)),
  blocks: (n) => rustBuilding(nest("{", "1", "}", n)),
  lists: (n) => rustBuilding(nest("vec![", "1", "]", n)),
  operators: (n) => rustBuilding(`1${" + 1".repeat(n)}`),
  negations: (n) => rustBuilding(`${"!".repeat(n)}1`),
  calls: (n) => rustBuilding(`d${".f()".repeat(n)}`),
  types: (n) => `struct S(${nest("V<", "u8", ">", n)});\n${rustBuilding("1")}`,
};

/** By the name of a file. */
export const SHAPES = Object.entries({ wgsl, slang, hlsl, comp: glsl, spvasm: spirv, js: javascript, rs: rust }).flatMap(([extension, shapes]) =>
  Object.entries(shapes).map(([name, shape]) => ({ file: `${name}.${extension}`, shape })),
);
