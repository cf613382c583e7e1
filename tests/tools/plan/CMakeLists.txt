find_package(nlohmann_json REQUIRED)

vusim_test(plan_test vusim_plan nlohmann_json::nlohmann_json)
add_dependencies(plan_test vusim vusim_ascendc)
# The longest suite starts first, so that no core idles at the end.
set_tests_properties(plan_test PROPERTIES COST 100)
