#!/usr/bin/env bash
# Checks the format and the lint of all C++, CUDA and shell code. With --fix, formats it.
set -euo pipefail
# shellcheck source=tools/scripts/setup.sh
source "$(dirname "$0")/scripts/setup.sh"
cd "$root"

install_packages "${test_packages[@]}" libbenchmark-dev clang-format clang-tidy shellcheck git

sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

mode=(--dry-run --Werror)
[[ ${1:-} != --fix ]] || mode=(-i)
sources '*.h' '*.cpp' '*.cu' '*.cuh' | xargs -0 clang-format "${mode[@]}"
sources '*.sh' .ci/run | xargs -0 shellcheck --external-sources

# The debug preset has one command for each file, so a missing #include shows too. The CUDA kernels
# are linted through their host shim, since clang-tidy 14 cannot parse CUDA 13.
cmake --preset debug >/dev/null
sed -n "s|^ *\"file\": \"$root/\([^\"]*\)\".*|\1|p" build-debug/compile_commands.json |
  grep -v '^build-debug/' | sort -u |
  xargs -n 4 -P "$(nproc)" clang-tidy -p build-debug --quiet \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics
