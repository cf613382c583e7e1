#!/usr/bin/env bash
# Runs every `sh` block of the README and the manual as a reader would: page by page, each in a
# scratch folder, with the programs in BIN_DIR on the PATH.
#   usage: tests/docs_test.sh BIN_DIR
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
PATH=$(cd "$1" && pwd):$PATH
scratch=$(mktemp -d)
export XDG_CACHE_HOME=$scratch/cache
trap 'rm -rf "$scratch"' EXIT

passed=0
failed=0
for page in "$root"/README.md "$root"/docs/*.md "$root"/programs/README.md; do
  folder=$(mktemp -d -p "$scratch")
  cp -r "$root/programs" "$folder"
  # The set-up scripts are what runs this test.
  # shellcheck disable=SC2016  # the backquotes are Markdown's
  sed -n '/^```sh$/,/^```$/p' "$page" | sed -e '/^```/d' -e '/^tools\/[a-z]*\.sh/d' >"$scratch/commands"
  [[ -s $scratch/commands ]] || continue
  if (cd "$folder" && bash -euxo pipefail "$scratch/commands") >"$scratch/log" 2>&1 </dev/null; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "A command in ${page#"$root"/} failed:"
    tail -n 20 "$scratch/log"
  fi
done

# Every relative link leads somewhere.
for page in "$root"/README*.md "$root"/docs/*.md "$root"/programs/README.md; do
  while read -r link; do
    [[ -e $(dirname "$page")/$link ]] && continue
    failed=$((failed + 1))
    echo "${page#"$root"/} links to $link, which does not exist"
  done < <(grep -o '](\([^):#]\+\)[#)]' "$page" | sed 's/^](//; s/[#)]$//')
done

echo "docs: $passed passed, $failed failed"
((failed == 0 && passed > 0))
