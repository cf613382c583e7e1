if(NOT VUSIM_BUILD_BENCHMARKS)
  return()
endif()

find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(vusim-bench ${sources})
vusim_configure(vusim-bench vusim_options vusim_plan vusim_process benchmark::benchmark PkgConfig::SYSTEMC)
target_compile_definitions(vusim-bench PRIVATE VUSIM_PROGRAMS="${vusim_SOURCE_DIR}/programs"
                           VUSIM_BINARY="$<TARGET_FILE:vusim>")
add_dependencies(vusim-bench vusim)
