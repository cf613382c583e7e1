# A project that uses vusim: an installed one, or with -DVUSIM_GIT_URL=... one that it fetches.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(VUSIM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(vusim GIT_REPOSITORY ${VUSIM_GIT_URL} GIT_TAG ${VUSIM_GIT_TAG})
  FetchContent_MakeAvailable(vusim)
  if(NOT VUSIM_BUILD_TOOLS)
    add_compile_definitions(WITHOUT_TOOLS)
  endif()
else()
  find_package(vusim 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE vusim::vusim)
