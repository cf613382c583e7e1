#!/usr/bin/env bash
# Installs what is missing, builds build/bin/vusim and runs it with the given arguments. Without
# any, it compares the ways to sum 256 floats.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../scripts/setup.sh"

install_packages "${build_packages[@]}"
# shellcheck disable=SC2119  # the arguments are vusim's
configure_release
build_release vusim_tools

(($# > 0)) || set -- compare sum256 --cuda
exec "$root/build/bin/vusim" "$@"
