#!/usr/bin/env bash
# ./x serve | build | test | bench. Each installs what it needs; docs/development.md has the details.
set -euo pipefail
cd "$(dirname "$0")"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/discern
trunk=0.22.1
bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
export PATH=$cache/wasm-bindgen-cli-$bindgen/bin:$cache/trunk-$trunk/bin:$PWD/node_modules/.bin:$PATH
# Trunk is to use the tools on PATH, not download its own.
export TRUNK_OFFLINE=true
wasm=wasm32-unknown-unknown

has() { command -v "$1" >/dev/null; }

# Usage: cargo_tool CRATE VERSION. Little optimisation: the tools take far longer to build than to run.
cargo_tool() {
  [ -d "$cache/$1-$2/bin" ] ||
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=false CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
      cargo install "$1" --version "$2" --locked --root "$cache/$1-$2"
}

build_tools() {
  [ -d "$(rustc --print target-libdir --target $wasm)" ] || rustup target add $wasm
  cargo_tool trunk $trunk
  cargo_tool wasm-bindgen-cli "$bindgen"
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
  cargo fetch --locked --quiet
}

# Usage: system_package COMMAND DEBIAN_PACKAGE...
system_package() {
  has "$1" && return
  has apt-get || { echo "Install $1, and put it on PATH." >&2; exit 1; }
  local root=(); [ "$(id -u)" = 0 ] || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}"
}

browser() { [ -n "${CHROMIUM:-}" ] || system_package chromium chromium; }

test_tools() {
  browser
  [ -n "${FIREFOX:-}" ] || system_package firefox-esr firefox-esr
  system_package dot graphviz
  system_package pdflatex texlive-latex-base texlive-latex-extra texlive-pictures lmodern
  cargo clippy --version >/dev/null && cargo fmt --version >/dev/null || rustup component add clippy rustfmt
}

# The native tools that the benchmarks compare with.
peers() {
  export STORM_PYTHON=$cache/storm/bin/python
  "$STORM_PYTHON" -c 'import stormpy' 2>/dev/null ||
    { python3 -m venv "$cache/storm" && "$STORM_PYTHON" -m pip install --quiet stormpy==2.0.0; }
  cargo build --quiet --release --locked --manifest-path tests/bench/merc/Cargo.toml --target-dir "$cache/merc"
  export MERC=$cache/merc/release/merc-peer
}

case ${1:-} in
  serve) build_tools; trunk serve "${@:2}" ;;
  build) build_tools; trunk build ;;
  bench) build_tools; browser; peers; trunk build; node tests/bench/main.js "${@:2}" ;;
  test)
    build_tools; test_tools
    cargo fmt --all --check
    cargo clippy --locked --workspace --exclude web --all-targets -- -D warnings
    cargo clippy --locked --workspace --exclude site --all-targets --target $wasm -- -D warnings
    cargo test --locked --workspace --exclude web
    # The wasm tests use one core, so they run beside the next steps.
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner cargo test --locked --package engine --target $wasm &
    wasm_tests_pid=$!
    trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
    trunk build
    npx tsc
    npx eslint --max-warnings 0
    node --test "tests/api/*.test.js"
    wait $wasm_tests_pid
    npx playwright test --config tests/playwright.config.js
    ;;
  *) echo "usage: ./x serve | build | test | bench" >&2; exit 2 ;;
esac
