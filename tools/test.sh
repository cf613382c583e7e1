#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test. Any arguments are CTest's.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../scripts/setup.sh"

install_packages "${test_packages[@]}"
configure_release -DVUSIM_BUILD_TESTS=ON -DVUSIM_BUILD_PYTHON=ON
build_release all
ctest --test-dir "$root/build" --output-on-failure --parallel "$(nproc)" "$@"
