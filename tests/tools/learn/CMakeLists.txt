find_package(nlohmann_json REQUIRED)

vusim_test(learn_test vusim_kernels vusim_learn nlohmann_json::nlohmann_json)
add_dependencies(learn_test vusim vusim-cuda)
