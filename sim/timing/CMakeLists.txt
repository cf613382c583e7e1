find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET GLOBAL systemc)
# SystemC links only with the language standard that it was built with.
target_compile_definitions(PkgConfig::SYSTEMC INTERFACE SC_CPLUSPLUS=201703L)

vusim_library(vusim_timing vusim_chip)
vusim_add_rooms(vusim_timing memory)
target_link_libraries(vusim_timing PRIVATE PkgConfig::SYSTEMC)
# libsystemc needs sc_main, also in a program that uses nothing else from model.cpp.
target_link_options(vusim_timing INTERFACE LINKER:--undefined=sc_main)
