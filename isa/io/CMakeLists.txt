find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)

vusim_library(vusim_io vusim_trace)
target_link_libraries(vusim_io PRIVATE nlohmann_json::nlohmann_json PkgConfig::LIBZIP)
