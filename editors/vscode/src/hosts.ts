import type { HostLanguage } from "./protocol";

/** What a struct can be copied as. */
export const HOST_LANGUAGES: { label: string; host: HostLanguage }[] = [
  { label: "Rust", host: { to: "rust" } },
  { label: "Rust with glam and bytemuck", host: { to: "rust", library: "glam" } },
  { label: "C", host: { to: "c" } },
  { label: "C++", host: { to: "cpp" } },
  { label: "C++ with glm", host: { to: "cpp", library: "glm" } },
  { label: "C#", host: { to: "csharp" } },
  { label: "C# with System.Numerics", host: { to: "csharp", library: "numerics" } },
  { label: "C# for Unity", host: { to: "csharp", library: "unity" } },
  { label: "TypeScript", host: { to: "typescript" } },
];
