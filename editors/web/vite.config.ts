import { defineConfig } from "vite";
import { playgroundWasmPath, repository } from "./scripts/built.js";

export default defineConfig({
  root: "playground",
  // Relative, so that the site works under any path.
  base: "./",
  resolve: { alias: [{ find: /^shaderlens\.wasm/, replacement: playgroundWasmPath }] },
  build: { outDir: "../dist/playground", emptyOutDir: true, chunkSizeWarningLimit: 1000, reportCompressedSize: false, license: { fileName: "licences.md" } },
  server: { fs: { allow: [repository] } },
});
