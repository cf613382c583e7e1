#!/usr/bin/env bash
# Makes the Debian package of a build, unpacks it elsewhere and uses it there.
#   usage: tests/install/package_test.sh BUILD_DIR
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cpack --config "$(realpath "$1")/CPackConfig.cmake" -B "$scratch"
depends=$(dpkg-deb --field "$scratch"/vusim_*.deb Depends)
echo "Depends: $depends"
for package in libsystemc libfmt g++; do grep -F -- "$package" <<<"$depends" >/dev/null; done
dpkg-deb --extract "$scratch"/vusim_*.deb "$scratch/root"
"$(dirname "$0")/check_prefix.sh" "$scratch/root/usr"
