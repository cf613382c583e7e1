# The tests use nothing but CTest, so that they run on a machine with only nvcc and CMake.

# add_script_test(NAME SCRIPT [-DKEY=VALUE...]) runs SCRIPT on the default back end, a GPU if there
# is one, and again on real host threads. Under ThreadSanitizer those are the default, and a race
# fails the test through the exit status.
function(add_script_test name script)
  set(cmake "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:vusim-cuda>" ${ARGN})
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  add_test(NAME cuda.${name} COMMAND ${cmake} -P "${script}")
  if(NOT VUSIM_CUDA_TSAN)
    add_test(NAME cuda.${name}.threads
      COMMAND ${cmake} "-DOPTIONS=--backend=host;--host-threads" -P "${script}")
  endif()
endfunction()

file(GLOB cases CONFIGURE_DEPENDS cases/*.txt)
foreach(case IN LISTS cases)
  get_filename_component(name "${case}" NAME_WE)
  add_script_test(${name} run_case.cmake "-DCASE=${case}")
endforeach()
add_script_test(strategies run_strategies.cmake)

function(add_output_test name pattern)
  add_test(NAME cuda.${name} COMMAND vusim-cuda ${ARGN})
  set_tests_properties(cuda.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${pattern}" ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
endfunction()

add_output_test(help "Usage: vusim-cuda COMMAND" --help)
add_output_test(version "protocol 1" --version)
add_output_test(no_gpu "error: no working GPU .*try --backend host" strategies --backend gpu)
add_output_test(bad_option "\"ok\": false.*--rows must be from 1" strategies --json --rows 0)

# These use fibers, which ThreadSanitizer cannot follow.
if(NOT VUSIM_CUDA_TSAN)
  add_output_test(fallback "host emulation, not a GPU.*No GPU: " strategies --rows 8 --runs 1)
  add_executable(vusim_cuda_tests random_program.cpp server_test.cpp)
  target_link_libraries(vusim_cuda_tests PRIVATE vusim_cuda_core vusim_cuda_gpu)
  foreach(name half_rounding raw_bytes lost_framing damaged_requests random_programs
      gpu_equals_host)
    add_test(NAME cuda.${name} COMMAND vusim_cuda_tests ${name})
    set_tests_properties(cuda.${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()
