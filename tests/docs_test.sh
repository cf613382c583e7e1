#!/usr/bin/env bash
# Runs every `sh` block of the README and the manual as a reader would: page by page, each in a
# scratch folder, with the programs in BIN_DIR on the PATH. A page's commands must print each line
# of its `output` blocks. Then it follows the links.
#   usage: tests/docs_test.sh BIN_DIR
set -euo pipefail
PATH=$(cd "$1" && pwd):$PATH
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
export XDG_CACHE_HOME=$scratch/cache
trap 'rm -rf "$scratch"' EXIT

passed=0
failed=0
fail() {
  failed=$((failed + 1))
  echo "$1"
}

# usage: blocks LANGUAGE PAGE
blocks() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$2"
}

# The headings of a page, as GitHub names them in links.
anchors() {
  # shellcheck disable=SC2016  # the backquotes are Markdown's
  sed -n -e '/^```/,/^```/d' -e 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

for page in README.md docs/*.md programs/README.md; do
  # The set-up scripts are what runs this test.
  blocks sh "$page" | sed '/^tools\/[a-z]*\.sh/d' >"$scratch/commands"
  [[ -s $scratch/commands ]] || continue
  folder=$(mktemp -d -p "$scratch")
  cp -r programs "$folder"
  if (cd "$folder" && bash -euxo pipefail "$scratch/commands") >"$scratch/log" 2>&1 </dev/null; then
    passed=$((passed + 1))
  else
    fail "A command in $page failed:"
    tail -n 20 "$scratch/log"
  fi
  while IFS= read -r line; do
    grep -qF -e "$line" "$scratch/log" || fail "$page quotes what its commands do not print: $line"
  done < <(blocks output "$page")
done

# The translation's commands are those that have just run.
code_of() {
  { blocks sh "$1" && blocks output "$1" && blocks python "$1"; } | sed 's/ *#.*//'
}
diff <(code_of README.md) <(code_of README.zh.md) || fail "README.zh.md has other code than README.md"

for page in README*.md docs/*.md programs/README.md; do
  while IFS='#' read -r file anchor; do
    target=$(dirname "$page")/${file:-$(basename "$page")}
    if [[ ! -e $target ]]; then
      fail "$page links to $file, which does not exist"
    elif [[ -n $anchor ]] && ! grep -qxF -e "$anchor" <<<"$(anchors "$target")"; then
      fail "$page links to $file#$anchor, which is no heading"
    fi
  done < <(grep -o '](\([^):]\+\))' "$page" | sed 's/^](//; s/)$//')
done

while IFS=: read -r source page; do
  [[ -e $page ]] || fail "$source names $page, which does not exist"
done < <(grep -rIo --exclude-dir=node_modules 'docs/[a-z-]*\.md' isa sim tools scripts programs)

echo "docs: $passed passed, $failed failed"
((failed == 0 && passed > 0))
