find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

vusim_library(vusim_report vusim_sweep)
target_link_libraries(vusim_report PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                                           PkgConfig::UTF8PROC)

# A project that embeds only the library has no use for the pages.
add_subdirectory(html EXCLUDE_FROM_ALL)
vusim_optimise_lightly(vusim_report)
