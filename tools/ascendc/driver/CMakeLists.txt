vusim_library(vusim_cc vusim_options vusim_process)
add_dependencies(vusim_cc vusim_ascendc)

# A program can load a runtime built with sanitizers only if it has them too.
string(REGEX MATCHALL "-f(no-)?sanitize[^ ]*" sanitizers "${CMAKE_CXX_FLAGS}")
list(JOIN sanitizers " " sanitizers)
target_compile_definitions(vusim_cc PRIVATE VUSIM_SANITIZER_FLAGS="${sanitizers}")
vusim_optimise_lightly(vusim_cc)
