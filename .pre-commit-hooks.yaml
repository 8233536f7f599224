# These run the shaderlens on PATH. docs/install.md also shows how pre-commit can install a wheel itself.
- id: shaderlens-check
  name: shaderlens check
  description: Checks WGSL, WESL, Slang, HLSL, GLSL and SPIR-V.
  entry: shaderlens check
  language: system
  files: (?i)\.(wgsl|wesl|slang|hlsl|glsl|vert|frag|comp|geom|tesc|tese|spvasm|spv)$
  require_serial: true

- id: shaderlens-fmt
  name: shaderlens fmt
  description: Formats WGSL and WESL.
  entry: shaderlens fmt
  language: system
  files: (?i)\.(wgsl|wesl)$
  require_serial: true
