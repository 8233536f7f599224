# Pushing a tag such as v0.1.0 drafts a release with the program, the VS Code extension, the npm packages, the wheels
# and the playground. It publishes to no registry.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Build the program
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable build --release --locked

      - name: Check that the versions are the tag's
        run: |
          test "$(target/release/shaderlens --version)" = "shaderlens ${GITHUB_REF_NAME#v}"
          test "$(node -p 'require("./editors/vscode/package.json").version')" = "${GITHUB_REF_NAME#v}"

      - name: Package the extension
        working-directory: editors/vscode
        run: |
          npm ci
          npm run package -- "$PLATFORM"

      - name: Pack the program for npm and for pip
        run: |
          npm ci --prefix editors/web
          npm run package --prefix editors/web -- native
          pipx run maturin build --release --out target/packages

      - name: Try the wheel
        run: pipx run --spec target/packages/*.whl shaderlens layout examples/lights.wgsl Light

      - name: Archive the program
        run: |
          mkdir assets shaderlens
          cp editors/vscode/*.vsix target/packages/* assets
          cp editors/vscode/dist/server/* README.md LICENSE-* NOTICE shaderlens
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "assets/shaderlens-$PLATFORM.zip" shaderlens
          else
            tar -czf "assets/shaderlens-$PLATFORM.tar.gz" shaderlens
          fi

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: assets
          if-no-files-found: error

  web:
    runs-on: ubuntu-24.04
    env:
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Build for WebAssembly
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          sudo apt-get update && sudo apt-get install -y clang llvm
          .ci/build-wasm

      - name: Pack the npm package, the playground and the extension
        run: |
          npm ci --prefix editors/web
          npm run package --prefix editors/web -- portable
          npm run build --prefix editors/web
          tar -czf target/packages/shaderlens-playground.tar.gz -C editors/web/dist playground
          npm ci --prefix editors/vscode
          npm run package --prefix editors/vscode -- web
          cp editors/vscode/*.vsix target/packages

      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: target/packages
          if-no-files-found: error

  release:
    needs: [build, web]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum shaderlens-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes shaderlens-* SHA256SUMS
