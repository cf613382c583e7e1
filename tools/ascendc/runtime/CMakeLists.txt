# Shared, so that linking a kernel takes no time and needs none of our dependencies.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vusim_ascendc SHARED ${sources})
vusim_configure(vusim_ascendc vusim_options)
find_package(Threads REQUIRED)
target_link_libraries(vusim_ascendc PRIVATE Threads::Threads)
target_include_directories(vusim_ascendc PUBLIC ../include)
set_target_properties(vusim_ascendc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${vusim_BINARY_DIR}/lib/vusim)
