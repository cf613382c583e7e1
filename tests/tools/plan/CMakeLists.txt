find_package(nlohmann_json REQUIRED)

vusim_test(plan_test vusim_plan nlohmann_json::nlohmann_json)
add_dependencies(plan_test vusim vusim_ascendc)
