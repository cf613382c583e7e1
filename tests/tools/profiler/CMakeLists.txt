find_package(nlohmann_json REQUIRED)

vusim_test(profiler_test vusim_profiler nlohmann_json::nlohmann_json)
add_dependencies(profiler_test vusim_tools)
