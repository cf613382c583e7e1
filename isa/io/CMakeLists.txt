find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
# Not libzip, whose OpenSSL would add a sixth to the time of a small run.
pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET GLOBAL minizip)
find_path(VUSIM_CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(VUSIM_CSV_LIBRARY csv REQUIRED)

vusim_library(vusim_io vusim_trace)
target_link_libraries(vusim_io PRIVATE nlohmann_json::nlohmann_json PkgConfig::MINIZIP
                                       ${VUSIM_CSV_LIBRARY})
target_include_directories(vusim_io SYSTEM PRIVATE ${VUSIM_CSV_INCLUDE_DIR})
