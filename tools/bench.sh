#!/usr/bin/env bash
# Installs what is missing, builds the benchmarks and runs them. Any arguments are Google
# Benchmark's, such as --benchmark_filter=row_sums.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../scripts/setup.sh"

install_packages "${build_packages[@]}" libbenchmark-dev time
configure_release -DVUSIM_BUILD_BENCHMARKS=ON
build_release vusim-bench
exec "$root/build/bin/vusim-bench" "$@"
