#!/usr/bin/env bash
# Builds the course with the simulator inside it, as static files for any web host.
#
#   tools/playground.sh -o DIR [--no-solutions]
#
# It needs Debian 12, and micromamba to install Emscripten. What it downloads and compiles stays in
# build-playground/.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../scripts/setup.sh"
work=$root/build-playground
emscripten=$work/emscripten

fail() {
  echo "$1" >&2
  exit 2
}

folder=
learn_options=()
usage="usage: tools/playground.sh -o DIR [--no-solutions]"
while (($# > 0)); do
  case $1 in
    -o | --output)
      (($# > 1)) || fail "$usage"
      folder=$2
      shift
      ;;
    --no-solutions) learn_options+=("$1") ;;
    -h | --help) echo "$usage" && exit ;;
    *) fail "unknown argument $1; $usage" ;;
  esac
  shift
done
[[ -n $folder ]] || fail "$usage"

install_emscripten() {
  [[ ! -e $emscripten/installed ]] || return 0
  rm -rf "$emscripten"
  micromamba create --quiet --yes --prefix "$emscripten" --override-channels --channel conda-forge \
    emscripten=4.0.9 >&2
  touch "$emscripten/installed"
}

# Debian's source packages, through lists of this folder's own: the system's seldom name sources.
fetch_sources() {
  [[ ! -e $work/sources/fetched ]] || return 0
  rm -rf "$work/sources"
  mkdir -p "$work/sources/lists/partial"
  cd "$work/sources"
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
    "http://deb.debian.org/debian bookworm main" >sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
  "${apt[@]}" update >&2
  "${apt[@]}" source --download-only systemc fmtlib utf8proc >&2
  for package in systemc fmtlib utf8proc; do
    dpkg-source --extract "$package"_*.dsc "$package" >/dev/null
  done
  touch fetched
}

build_simulator() {
  export PATH=$emscripten/bin:$PATH
  [[ -e $work/wasm/build.ninja ]] ||
    emcmake cmake -S "$root/tools/playground/wasm" -B "$work/wasm" -G Ninja \
      -DSYSTEMC_SOURCE="$work/sources/systemc" -DFMT_SOURCE="$work/sources/fmtlib" \
      -DUTF8PROC_SOURCE="$work/sources/utf8proc" >&2
  cmake --build "$work/wasm" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}

[[ -e $emscripten/installed ]] || command -v micromamba >/dev/null ||
  fail "micromamba was not found. It installs Emscripten: see https://mamba.readthedocs.io"
install_packages "${build_packages[@]}" libfast-float-dev dpkg-dev debian-archive-keyring
command -v npm >/dev/null || install_packages nodejs npm

install_emscripten
(fetch_sources)
(build_simulator)
modules=$root/tools/playground/node_modules
[[ $modules/.package-lock.json -nt $modules/../package-lock.json ]] ||
  npm ci --prefix "$root/tools/playground" --ignore-scripts --no-audit --no-fund >&2

if [[ -z ${VUSIM:-} ]]; then
  # shellcheck disable=SC2119  # the arguments are this script's
  configure_release
  build_release vusim_tools
fi
"${VUSIM:-$root/build/bin/vusim}" learn -o "$folder" --playground "${learn_options[@]}" >/dev/null
node "$root/tools/playground/bundle.js" "$work/wasm" "$folder" \
  "$work"/sources/{systemc/NOTICE,fmtlib/LICENSE.rst,utf8proc/LICENSE.md} \
  "$emscripten"/lib/emscripten-*/{LICENSE,system/lib/libc/musl/COPYRIGHT} \
  /usr/share/doc/{libcereal,libfast-float,libtomlplusplus,nlohmann-json3}-dev/copyright
echo "Wrote $folder. Put it on any web host, or try it with: python3 -m http.server -d $folder"
