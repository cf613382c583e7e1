cmake_minimum_required(VERSION 3.22)
project(vusim VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A simulator of the Ascend 910B vector core")

option(VUSIM_BUILD_TOOLS "Build the programs as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(VUSIM_BUILD_PYTHON "Build the Python package, which needs the programs" OFF)
option(VUSIM_BUILD_TESTS "Build the test suites" OFF)
option(VUSIM_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(VUSIM_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(scripts/cmake/settings.cmake)
include(scripts/cmake/targets.cmake)
include(scripts/cmake/layers.cmake)

find_package(fmt REQUIRED)

if(VUSIM_BUILD_TESTS)
  enable_testing()
endif()

set(patterns isa/* sim/*)
if(VUSIM_BUILD_TOOLS)
  list(APPEND patterns tools/*)
endif()
list(TRANSFORM patterns APPEND /CMakeLists.txt)
file(GLOB lists CONFIGURE_DEPENDS ${patterns})
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
vusim_enforce_layers()

if(VUSIM_BUILD_TOOLS)
  # Everything that a user runs or installs.
  add_custom_target(vusim_tools)
  add_dependencies(vusim_tools vusim vusim-cuda vusim_api vusim_ascendc)
  include(scripts/cmake/install.cmake)
endif()

if(VUSIM_BUILD_TESTS)
  add_subdirectory(tests)
endif()
