find_package(nlohmann_json REQUIRED)

vusim_test(explain_test vusim_explain nlohmann_json::nlohmann_json)
add_dependencies(explain_test vusim)
target_compile_definitions(explain_test PRIVATE VUSIM_CXX="${CMAKE_CXX_COMPILER}")
