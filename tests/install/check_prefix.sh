#!/usr/bin/env bash
# Uses an installed vusim from an empty folder, and builds a consumer against it.
#   usage: tests/install/check_prefix.sh PREFIX
set -euxo pipefail
here=$(cd "$(dirname "$0")" && pwd)
prefix=$(cd "$1" && pwd -P)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
vusim=$prefix/bin/vusim

"$vusim" programs --json | grep -F "\"$prefix/share/vusim/programs\"" >/dev/null
"$vusim" compare sum256 --cuda --json | grep -F '"cuda-replay"' >/dev/null
"$vusim" plan sum f32 256 >/dev/null
"$vusim" accuracy >/dev/null
"$vusim" learn -o course >/dev/null
test -s course/index.html
"$vusim" cc "$prefix/share/vusim/programs/ascendc/row_sum.asc" -o app
ldd app | grep -F "$prefix/"
./app

grep -F '.TH VUSIM 1' "$prefix/share/man/man1/vusim.1"
bash -c 'source "$0"; COMP_WORDS=(vusim plan --fr); COMP_CWORD=2; _vusim; [[ $COMPREPLY == --from ]]' \
  "$prefix/share/bash-completion/completions/vusim"

cmake -S "$here/consumer" -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
cmake --build consumer
consumer/consumer

cmake -S "$prefix/share/doc/vusim/docs/examples/own_memory" -B own_memory -G Ninja \
  -DCMAKE_PREFIX_PATH="$prefix"
cmake --build own_memory
own_memory/own_memory
