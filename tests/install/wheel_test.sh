#!/usr/bin/env bash
# Installs the Python package in a fresh environment, and runs its tests from an empty folder. PYTHON
# has NumPy and pytest. PACKAGE is what pip takes: a wheel, or git+file://...
#   usage: tests/install/wheel_test.sh PYTHON PACKAGE
set -euo pipefail
tests=$(cd "$(dirname "$0")/../python" && pwd)
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH
export XDG_CACHE_HOME=$scratch/cache

fresh=$scratch/fresh
"$1" -m venv --system-site-packages --without-pip "$fresh"
"$fresh/bin/python" -m pip install --no-index --no-build-isolation "$2"
cd "$scratch"
# Nothing of it may come from the checkout or the build.
"$fresh/bin/vusim" programs --json | grep -F "\"$fresh/" >/dev/null
ldd "$fresh"/lib/*/site-packages/vusim/lib/vusim/vusim-worker | grep -F "$fresh/"
"$fresh/bin/vusim" compare sum256 --cuda >/dev/null
"$fresh/bin/python" -B -m pytest -q -rs -p no:cacheprovider -k 'not ten_thousand' "$tests"
