# shellcheck shell=bash
# What the scripts in this folder share. Each starts by reading it.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${ORAK_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/orak-ci}
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
# conda-forge has no standard library for macOS in the oldest version.
cross_rust=1.94.0
export tools oldest_rust cross_rust

# Last, so that Debian's JDK is used and not the one that comes with Kotlin.
export PATH=$PATH:$tools/bin:$tools/conda/bin:$tools/node_modules/.bin

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

step() { printf '\n== %s\n' "$*"; }

# Cargo for macOS and Windows, which share their build scripts and macros.
cross_cargo() {
  PATH=$tools/rust-cross/bin:$PATH CARGO_TARGET_DIR=$PWD/target/cross CARGO_PROFILE_DEV_OPT_LEVEL=0 \
    CARGO_PROFILE_DEV_DEBUG=false cargo "$@"
}
