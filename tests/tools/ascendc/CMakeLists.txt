find_package(nlohmann_json REQUIRED)

vusim_test(ascendc_test vusim_cc nlohmann_json::nlohmann_json)
add_dependencies(ascendc_test vusim)
# The sanitizers of the runtime and of a kernel must come from one compiler.
target_compile_definitions(ascendc_test PRIVATE VUSIM_CXX="${CMAKE_CXX_COMPILER}")
