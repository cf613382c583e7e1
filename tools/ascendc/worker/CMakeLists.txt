add_executable(vusim-worker main.cpp)
vusim_configure(vusim-worker)
target_link_libraries(vusim-worker PRIVATE vusim_ascendc)
set_target_properties(vusim-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${vusim_BINARY_DIR}/lib/vusim
  INSTALL_RPATH $ORIGIN)
