file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(vusim ${sources})
vusim_configure(vusim
  vusim_accuracy
  vusim_cc
  vusim_client
  vusim_crosscheck
  vusim_explain
  vusim_grade
  vusim_kernels
  vusim_learn
  vusim_options
  vusim_plan
  vusim_profiler
)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS VUSIM_VERSION="${vusim_VERSION}")
set_source_files_properties(shipped.cpp PROPERTIES
  COMPILE_DEFINITIONS VUSIM_SOURCE_PROGRAMS="${vusim_SOURCE_DIR}/programs")
vusim_optimise_lightly(vusim)
