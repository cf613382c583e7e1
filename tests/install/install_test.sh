#!/usr/bin/env bash
# Installs a build, moves the prefix and uses it there.
#   usage: tests/install/install_test.sh BUILD_DIR
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$1" --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$scratch/moved here"
"$(dirname "$0")/check_prefix.sh" "$scratch/moved here"
