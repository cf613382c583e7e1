# shellcheck shell=bash
# What the commands of promises.txt may use besides vusim.

# The cycles of `vusim run ARGUMENT...`.
cycles() {
  vusim run "$@" --json | grep -m 1 -o '"cycles": *[0-9][0-9]*' | sed -n '1s/.*[: ]//p'
}

# slower "ARGUMENTS" ARGUMENT...: the run takes longer with the further arguments than without.
slower() {
  local usual
  read -ra usual <<<"$1"
  shift
  test "$(cycles "${usual[@]}" "$@")" -gt "$(cycles "${usual[@]}")"
}

# A CSV file's column names, each after its place.
columns() { head -n 1 "$1" | tr -d '\r' | tr , '\n' | cat -n | tr '\t' ' '; }

# The options that a help text on standard input lists.
options() { grep -E '^ +-' | cut -c 1-28 | grep -o -E -- '(^| )--?[A-Za-z][a-z-]*'; }
