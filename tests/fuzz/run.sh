#!/usr/bin/env bash
# Builds the libFuzzer targets under ASan and UBSan, and runs each for SECONDS.
#   tests/fuzz/run.sh SECONDS [TARGET...]
# Needs clang++ and its runtime (Debian: clang, libclang-rt-dev). The corpus is kept in
# build-fuzz/corpus, and an input that fails is written to build-fuzz/findings.
set -euo pipefail
cd "$(dirname "$0")/../.."

all=()
for source in tests/fuzz/*_fuzzer.cpp; do all+=("$(basename "$source" _fuzzer.cpp)"); done

usage() {
  echo "usage: tests/fuzz/run.sh SECONDS [TARGET...]   (0 only builds; targets: ${all[*]})" >&2
  exit 2
}

[[ ${1:-} =~ ^[0-9]+$ ]] || usage
seconds=$1
shift
targets=("${@:-${all[@]}}")
for target in "${targets[@]}"; do [[ -f tests/fuzz/${target}_fuzzer.cpp ]] || usage; done

# A version 1 .npy of 24 data bytes; its header is padded to 118 (0x76) bytes.
npy() {
  printf '\x93NUMPY\x01\x00\x76\x00%-117s\n%024d' \
    "{'descr': '$1', 'fortran_order': $2, 'shape': $3, }" 0
}

seed() {
  local corpus=$2
  case $1 in
    assembler)
      find programs tests/fuzz -name '*.vasm' -size -8 | while read -r program; do
        cp "$program" "$corpus/${program//\//-}"
      done ;;
    chip) cp sim/chip/profiles/*.toml "$corpus" ;;
    measurements) head -n 4 programs/measured/*.csv >"$corpus/table" ;;
    npy)
      npy '<f4' False '(6,)' >"$corpus/vector"
      npy '>i4' True '(2, 3)' >"$corpus/matrix" ;;
    npz)
      npy '<f4' False '(6,)' >"$corpus/x.npy"
      npy '<i2' True '(2, 6)' >"$corpus/y.npy"
      (cd "$corpus" && cmake -E tar cf both --format=zip x.npy y.npy && rm x.npy y.npy) ;;
    safetensors)
      # A header of 120 (0x78) bytes.
      printf '\x78\0\0\0\0\0\0\0%-120s%024d' '{"x":{"dtype":"BF16","shape":[2,3],"data_offsets":[0,12]},'\
'"y":{"dtype":"I16","shape":[6],"data_offsets":[12,24]}}' 0 >"$corpus/both" ;;
    profiler)
      printf 'Op Name,Block Dim,aiv_total_cycles,aiv_vec_ratio\nk,2,900,0.5\n' >"$corpus/summary"
      printf 'block_id,aiv_time(us),aiv_mte2_time(us),GM_to_UB_datas(KB)\n0,2,NA,8\n' >"$corpus/cores" ;;
    raw) printf '%024d' 0 >"$corpus/floats" ;;
    text_data)
      printf 'a,b,c\r\n1,"2.5",nan\r\n\r\n0x10,-1e3,6\r\n' >"$corpus/csv"
      printf '\xEF\xBB\xBF# six\n1 2\t3\n4 5 6\n' >"$corpus/spaces"
      printf '[[1 2\n 3]\n [4 5\n 6]]\n' | iconv -t UTF-16 >"$corpus/printed" ;;
  esac
}

build='build-fuzz'
cmake -S . -B $build -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
  -DVUSIM_BUILD_TESTS=ON -DVUSIM_BUILD_FUZZERS=ON -DVUSIM_USE_NVCC=OFF \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS \
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=undefined" >/dev/null
cmake --build $build --parallel "$(nproc)" --target "${targets[@]/%/_fuzzer}" >&2
((seconds > 0)) || exit 0

failed=0
for target in "${targets[@]}"; do
  corpus=$build/corpus/$target
  log=$build/$target.log
  mkdir -p "$corpus" $build/findings
  seed "$target" "$corpus"
  if "$build/bin/${target}_fuzzer" "$corpus" -max_total_time="$seconds" -max_len=4096 -timeout=20 \
    -entropic=0 -artifact_prefix="$build/findings/$target-" >"$log" 2>&1; then
    echo "$target: $(tail -n 1 "$log")"
  else
    tail -n 60 "$log"
    echo "$target: FAILED; the whole log is $log"
    failed=1
  fi
done
exit $failed
