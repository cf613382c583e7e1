find_package(nlohmann_json REQUIRED)

vusim_library(vusim_report vusim_sim vusim_io)
target_link_libraries(vusim_report PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

add_subdirectory(html)
vusim_optimise_lightly(vusim_report)
