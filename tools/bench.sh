#!/usr/bin/env bash
# Installs what is missing, builds the benchmarks and runs them.
#
#   tools/bench.sh [--against COMMIT] [OPTION...]
#
# OPTIONs are Google Benchmark's, such as --benchmark_filter=row_sums. Without any, the comparisons
# with NumPy and of the Python package run too. --against sets each time beside that of a commit.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../scripts/setup.sh"
cd "$root"

install_packages "${test_packages[@]}" libbenchmark-dev time
configure_release -DVUSIM_BUILD_BENCHMARKS=ON -DVUSIM_BUILD_PYTHON=ON
build_release vusim_tools vusim-bench vusim_python

if [[ ${1:-} == --against ]]; then
  commit=$(git rev-parse --verify "${2:?--against needs a commit}^{commit}")
  shift 2
  old=build-against/$commit
  mkdir -p "$old"
  git archive "$commit" | tar -x -C "$old"
  cmake -S "$old" --preset release -DVUSIM_BUILD_BENCHMARKS=ON -DVUSIM_USE_NVCC=OFF >&2
  cmake --build "$old/build" --parallel "$(nproc)" >&2
  python3 -B tools/bench/against.py "$old/build/bin/vusim-bench" build/bin/vusim-bench "$@"
else
  build/bin/vusim-bench "$@"
fi
if (($# == 0)); then
  /usr/bin/python3 -B tools/bench/rms_norm_bench.py build/bin/vusim
  PYTHONPATH=build/python /usr/bin/python3 -B tools/bench/python_bench.py
fi
