# Functions that install what a script lacks. To be sourced.
# shellcheck shell=bash

# need_programs PROGRAM:DEBIAN_PACKAGE...
need_programs() {
  local pair packages=()
  for pair in "$@"; do
    command -v "${pair%%:*}" >/dev/null || packages+=("${pair#*:}")
  done
  [ ${#packages[@]} -eq 0 ] && return
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "error: install these first (the names are Debian's): ${packages[*]}" >&2
    return 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

has_rust_target() {
  [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# Puts a Rust that can build for the target on PATH. conda-forge's has the standard library for WebAssembly, and its
# source for other targets.
need_rust_target() {
  has_rust_target "$1" && return
  if ! command -v micromamba >/dev/null; then
    rustup target add "$1"
    return
  fi
  local version=1.96.0 prefix=${XDG_CACHE_HOME:-$HOME/.cache}/shaderlens-cross
  if [ ! -x "$prefix/bin/cargo" ]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
      "rust=$version" "rust-src=$version" "rust-std-wasm32-unknown-unknown=$version"
  fi
  PATH=$prefix/bin:$PATH
}
