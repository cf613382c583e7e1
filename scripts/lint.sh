#!/usr/bin/env bash
# Checks the format and the lint of all C++, CUDA and shell code. With --fix, formats it.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages "${test_packages[@]}" libbenchmark-dev clang-format clang-tidy shellcheck git

sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

mode=(--dry-run --Werror)
[[ ${1:-} != --fix ]] || mode=(-i)
sources '*.h' '*.cpp' '*.cu' '*.cuh' | xargs -0 clang-format "${mode[@]}"
sources '*.sh' .ci/run | xargs -0 shellcheck --external-sources

# Parsing the libraries' headers is most of the time, so each folder is linted as one piece. The CUDA
# kernels are linted through their host shim, since clang-tidy 14 cannot parse CUDA 13.
cmake --preset release -B build-lint -DVUSIM_BUILD_TESTS=ON -DVUSIM_BUILD_BENCHMARKS=ON \
  -DVUSIM_BUILD_PYTHON=ON -DVUSIM_USE_NVCC=OFF >/dev/null
tidy=(clang-tidy --quiet --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics)
sed -n "s|^ *\"file\": \"$root/\([^\"]*\)\".*|\1|p" build-lint/compile_commands.json |
  grep -v '^build-lint/.*\.cpp$' | sort -u | xargs -n 1 -P "$(nproc)" "${tidy[@]}" -p build-lint
"${tidy[@]}" tests/install/consumer/*.cpp -- -std=c++17 -Isim/api/include
