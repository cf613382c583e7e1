# vusim-cuda builds inside vusim, or by itself. It needs Boost.Context, nlohmann-json, and nvcc or Thrust.
cmake_minimum_required(VERSION 3.20)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(vusim_cuda VERSION 0.1.0 LANGUAGES CXX)
  option(VUSIM_BUILD_TESTS "Build the tests" ON)
  option(VUSIM_WERROR "Treat warnings as errors" OFF)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(VUSIM_WARNINGS -Wall -Wextra $<$<BOOL:${VUSIM_WERROR}>:-Werror>)
  set(CMAKE_CXX_STANDARD 20)
  enable_testing()
endif()
option(VUSIM_USE_NVCC "Build the GPU back end of vusim-cuda if nvcc is found" ON)
option(VUSIM_CUDA_TSAN "Build vusim-cuda for the host alone, under ThreadSanitizer" OFF)

set(with_gpu OFF)
if(VUSIM_USE_NVCC AND NOT VUSIM_CUDA_TSAN)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(with_gpu ON)
    # PTX alone: the driver compiles it for whichever card it finds, and caches the result.
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
    endif()
    enable_language(CUDA)
  endif()
endif()

find_package(Threads REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(nlohmann_json REQUIRED)
# The host back end takes the system's Thrust, or else the toolkit's.
find_path(VUSIM_THRUST_INCLUDE_DIR thrust/version.h
  PATHS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} /usr/local/cuda/include PATH_SUFFIXES cccl)
if(NOT VUSIM_THRUST_INCLUDE_DIR)
  message(FATAL_ERROR "vusim-cuda needs Thrust: install libthrust-dev or the CUDA toolkit")
endif()

# Sources include "tools/cuda/...", also when this folder has been copied out of the repository.
get_filename_component(include_root ../.. ABSOLUTE)
if(NOT "${include_root}/tools/cuda" STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(include_root "${CMAKE_CURRENT_BINARY_DIR}/include")
  file(MAKE_DIRECTORY "${include_root}/tools")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/tools/cuda" SYMBOLIC)
endif()

add_library(vusim_cuda_core STATIC
  host/grid.cpp
  host/host_backend.cpp
  serve/decode.cpp
  serve/footprint.cpp
  serve/framing.cpp
  serve/instruction_table.cpp
  serve/library.cpp
  serve/matrix.cpp
  serve/replay.cpp
  serve/replay_request.cpp
  serve/server.cpp
  serve/text.cpp
  strategies/report.cpp
  strategies/survey.cpp)
target_compile_features(vusim_cuda_core PUBLIC cxx_std_20)
target_include_directories(vusim_cuda_core PUBLIC "${include_root}")
target_include_directories(vusim_cuda_core SYSTEM PRIVATE "${VUSIM_THRUST_INCLUDE_DIR}")
target_compile_definitions(vusim_cuda_core
  PUBLIC VUSIM_CUDA_VERSION="${PROJECT_VERSION}"
  PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
# A fused multiply-add would skip a rounding that the hardware makes.
target_compile_options(vusim_cuda_core
  PUBLIC -ffp-contract=off ${VUSIM_WARNINGS})
target_link_libraries(vusim_cuda_core PUBLIC Threads::Threads
  PRIVATE Boost::context nlohmann_json::nlohmann_json)
# The shim's macros must stay in their own file.
set_source_files_properties(host/host_backend.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(VUSIM_CUDA_TSAN)
  target_compile_definitions(vusim_cuda_core PUBLIC VUSIM_CUDA_TSAN)
  target_compile_options(vusim_cuda_core PUBLIC -fsanitize=thread -g1)
  target_link_options(vusim_cuda_core PUBLIC -fsanitize=thread)
endif()

if(with_gpu)
  add_library(vusim_cuda_gpu STATIC gpu/gpu_backend.cu)
  # Options that a parent project gives its C++ compiler mean nothing to nvcc.
  set_target_properties(vusim_cuda_gpu PROPERTIES CUDA_STANDARD 17 COMPILE_OPTIONS "")
  target_compile_options(vusim_cuda_gpu PRIVATE --fmad=false -Xcompiler=-ffp-contract=off
    $<$<BOOL:${VUSIM_WERROR}>:-Werror=all-warnings>)
  target_compile_definitions(vusim_cuda_gpu
    INTERFACE VUSIM_CUDA_BACKENDS="gpu, host"
    # Formulas hold at most 2^28 elements, so Thrust need not compile 64-bit variants too.
    PRIVATE THRUST_FORCE_32_BIT_OFFSET_TYPE)
else()
  add_library(vusim_cuda_gpu STATIC gpu/no_gpu.cpp)
  target_compile_definitions(vusim_cuda_gpu INTERFACE VUSIM_CUDA_BACKENDS="host")
endif()
target_include_directories(vusim_cuda_gpu PRIVATE "${include_root}")

add_executable(vusim-cuda main.cpp)
target_link_libraries(vusim-cuda PRIVATE vusim_cuda_core vusim_cuda_gpu)
set_target_properties(vusim-cuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
install(TARGETS vusim-cuda)

if(VUSIM_BUILD_TESTS)
  add_subdirectory(tests)
endif()
