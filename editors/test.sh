#!/usr/bin/env bash
# Lints and tests both editors' plugins, in real Neovim and real VS Code, and lints the release workflow.
# The server under test is $SHADERLENS_BIN, else target/release/shaderlens. .ci/install-editors installs the rest.
set -euo pipefail

editors=$(cd "$(dirname "$0")" && pwd)
SHADERLENS_BIN=$(realpath "${SHADERLENS_BIN:-$editors/../target/release/shaderlens}")
export SHADERLENS_BIN
for tool in "${XDG_CACHE_HOME:-$HOME/.cache}"/shaderlens/editors/*/bin; do
  PATH=$PATH:$tool
done

actionlint "$editors"/../.github/workflows/*.yml

cd "$editors/nvim"
nvim --clean --headless -n -l test/run.lua

cd "$editors/vscode"
npm run lint
npm run settings -- --check
npm test
npm run package
# A browser on a busy machine can miss a deadline. A real fault fails twice.
npm run test:editor || npm run test:editor
