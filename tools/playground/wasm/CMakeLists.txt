# The simulator as WebAssembly: vusim.js and vusim.wasm. tools/playground.sh builds it with emcmake.
# It is a project of its own, since Emscripten can use none of the system's compiled libraries.
cmake_minimum_required(VERSION 3.22)
project(vusim_wasm LANGUAGES C CXX)

set(SYSTEMC_SOURCE "" CACHE PATH "The unpacked source of SystemC 2.3.4")
set(UTF8PROC_SOURCE "" CACHE PATH "The unpacked source of utf8proc")
set(FMT_SOURCE "" CACHE PATH "The unpacked source of fmt")

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
include(${root}/scripts/cmake/targets.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# -O1 compiles in the time that CI has, and a lesson's program takes milliseconds.
add_compile_options(-O1 -fwasm-exceptions -sSUPPORT_LONGJMP=0 -ffp-contract=off -w)
# Without NDEBUG, SystemC's threads, of which the model makes none, object to a second context.
add_compile_definitions(NDEBUG SC_USE_PTHREADS SC_CPLUSPLUS=201703L UTF8PROC_STATIC FMT_CONSTEVAL=)

# The system's header-only libraries, without the rest of its headers.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(library cereal fast_float nlohmann toml++)
  find_file(${library}_HEADERS ${library} PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${${library}_HEADERS} ${headers}/${library} SYMBOLIC)
endforeach()
include_directories(${root} ${headers} ${SYSTEMC_SOURCE}/src ${UTF8PROC_SOURCE}
                    ${FMT_SOURCE}/include)

# SystemC's kernel and TLM-2.0. The model needs none of its data types or signals.
set(sysc ${SYSTEMC_SOURCE}/src/sysc)
file(GLOB_RECURSE systemc ${sysc}/kernel/*.cpp ${sysc}/utils/*.cpp ${SYSTEMC_SOURCE}/src/tlm_*/*.cpp)
list(FILTER systemc EXCLUDE REGEX "/sc_(main|cor_fiber|cor_qt)\\.cpp$")
foreach(name event_finder export interface port prim_channel)
  list(APPEND systemc ${sysc}/communication/sc_${name}.cpp)
endforeach()
add_library(libraries STATIC ${systemc} ${FMT_SOURCE}/src/format.cc ${UTF8PROC_SOURCE}/utf8proc.c)
set_target_properties(libraries PROPERTIES CXX_STANDARD 17)
set_source_files_properties(${FMT_SOURCE}/src/format.cc ${sysc}/utils/sc_utils_ids.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(libraries PRIVATE SC_BUILD SC_INCLUDE_FX)

# Each of these folders is compiled as one piece, the slowest first.
set(folders isa/asm sim/timing sim/report sim/chip sim/check sim/provenance sim/report/html sim/sweep
            sim/run isa/machine isa/trace isa/table sim/expect sim/analysis tools/grade
            tools/playground isa/io isa/numbers isa/diagnostics)
# stand_ins.cpp has the little that the rest needs of these.
set(left_out archives delimited npy npz safetensors scratch_folder text_data huge_pages shared_pages
             process_pool waveform marking gradebook tuning tuning_data tuning_text tuning_page heat_map perfetto
             check_runs check_report sweep_check timeline_text fix)
list(JOIN left_out | left_out)

add_executable(vusim stand_ins.cpp)
foreach(folder IN LISTS folders)
  set(patterns . expand kernels memory ordering parse)  # the folder and its rooms
  list(TRANSFORM patterns REPLACE ".+" ${root}/${folder}/\\0/*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/(${left_out})\\.cpp$")
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  target_sources(vusim PRIVATE ${sources})
endforeach()
set_target_properties(vusim PROPERTIES UNITY_BUILD_MODE GROUP)
target_precompile_headers(vusim PRIVATE prelude.h)
target_link_libraries(vusim PRIVATE libraries)

include(${root}/sim/chip/profiles.cmake)
vusim_add_profiles(vusim)

# The binaryen of conda-forge's Emscripten cannot link at -O2. With assertions, the C library is one
# that comes compiled.
target_link_options(vusim PRIVATE
  -O1 -fwasm-exceptions --no-entry -Wl,--strip-all -sSUPPORT_LONGJMP=0 -sASSERTIONS -sMALLOC=emmalloc
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker
  -sEXPORTED_FUNCTIONS=_vusim_show,_vusim_mark,_vusim_record,_vusim_vocabulary,_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=FS,ccall)
