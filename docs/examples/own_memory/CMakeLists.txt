cmake_minimum_required(VERSION 3.22)
project(own_memory LANGUAGES CXX)

find_package(vusim 0.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET systemc)

add_executable(own_memory main.cpp)
target_link_libraries(own_memory PRIVATE vusim::vusim PkgConfig::SYSTEMC)
# SystemC links only with the language standard that it was built with.
target_compile_definitions(own_memory PRIVATE SC_CPLUSPLUS=201703L)
