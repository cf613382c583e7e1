vusim_library(vusim_machine vusim_trace)
vusim_add_rooms(vusim_machine kernels)

# Lets the loops over lanes vectorise; none of these changes a result.
target_compile_options(vusim_machine PRIVATE -ftree-vectorize -fno-trapping-math -fno-math-errno)
# A test links a deliberately wrong version of this in its place.
set_source_files_properties(kernels/sums.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
