# One libFuzzer program for each *_fuzzer.cpp; run.sh builds and runs them. Without the option they
# are only compiled, which keeps them building and linted.
option(VUSIM_BUILD_FUZZERS "Link the libFuzzer programs (needs clang++)" OFF)

function(vusim_fuzzer name)
  set(target ${name}_fuzzer)
  if(VUSIM_BUILD_FUZZERS)
    add_executable(${target} ${target}.cpp)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${target} OBJECT ${target}.cpp)
  endif()
  vusim_configure(${target} ${ARGN})
endfunction()

vusim_fuzzer(assembler vusim_expect)
vusim_fuzzer(npy vusim_io)
vusim_fuzzer(npz vusim_io)
vusim_fuzzer(safetensors vusim_io)
vusim_fuzzer(raw vusim_io)
vusim_fuzzer(text_data vusim_io)
vusim_fuzzer(chip vusim_chip)
vusim_fuzzer(measurements vusim_accuracy)
vusim_fuzzer(profiler vusim_profiler)
