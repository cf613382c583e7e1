#!/usr/bin/env bash
# Lints the script and the style of the reports and the playground, and checks their format.
# Needs Node.js 20. With --fix, formats them.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=tests/browser/node_modules/.bin
[ -d "$tools" ] || npm ci --prefix tests/browser --ignore-scripts --no-audit --no-fund

files=(sim/report/html/script/*.js sim/report/html/style/*.css tools/{learn,playground}/*.css
  tools/playground/{,script/}*.js tests/browser/{,playground/}*.js)
mode=--check
[ "${1:-}" != --fix ] || mode=--write
"$tools/prettier" --print-width 100 --log-level warn "$mode" "${files[@]}"
"$tools/eslint" --config tests/browser/eslint.config.js --max-warnings 0 "${files[@]}"
