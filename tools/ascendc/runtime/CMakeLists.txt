# Shared, so that linking a kernel takes no time and needs none of our dependencies.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vusim_ascendc SHARED ${sources})
vusim_configure(vusim_ascendc vusim_job)
vusim_add_rooms(vusim_ascendc arguments calls memory)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DW REQUIRED IMPORTED_TARGET libdw)
target_link_libraries(vusim_ascendc PRIVATE Threads::Threads PkgConfig::DW ${CMAKE_DL_LIBS})
# Each basic block of a kernel reads thread-local state, and programs load this as they start.
target_compile_options(vusim_ascendc PRIVATE -ftls-model=initial-exec)
target_include_directories(vusim_ascendc PUBLIC ../include ../include/host)
set_target_properties(vusim_ascendc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${vusim_BINARY_DIR}/lib/vusim)
