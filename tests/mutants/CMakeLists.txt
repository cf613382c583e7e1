vusim_test(mutants_test vusim_kernels)
target_sources(mutants_test PRIVATE ../sim/check/naive_checker.cpp)
# The sanitizers of the runtime and of a kernel must come from one compiler.
target_compile_definitions(mutants_test PRIVATE VUSIM_CXX="${CMAKE_CXX_COMPILER}")
