#!/usr/bin/env bash
# Drives every kind of HTML report in headless Chromium. Needs Node.js 20, and `chromium` on PATH or
# its path in CHROMIUM.
#
#   tests/browser/run.sh [VUSIM [TEST...]]    (default: build/bin/vusim, and the tests beside this)
#
# Those in playground/ need PLAYGROUND to name the folder that tools/playground.sh wrote.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

VUSIM=$(realpath "${1:-$here/../../build/bin/vusim}")
if [ ! -x "$VUSIM" ]; then
  echo "$VUSIM is not there: build it with tools/run.sh" >&2
  exit 2
fi
if ! CHROMIUM=$(command -v "${CHROMIUM:-chromium}"); then
  echo "Chromium was not found: install it (apt install chromium) or set CHROMIUM" >&2
  exit 2
fi
export VUSIM CHROMIUM

[ -d "$here/node_modules" ] || npm ci --prefix "$here" --ignore-scripts --no-audit --no-fund
cd "$here/../.."
tests=("${@:2}")
((${#tests[@]} > 0)) || tests=(tests/browser/*.test.js)
exec node --test --test-reporter=spec --test-concurrency=1 "${tests[@]}"
