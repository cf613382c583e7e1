vusim_library(vusim_isa fmt::fmt)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
target_sources(vusim_isa PRIVATE ${kernels})
# Lets the loops over lanes vectorise; none of these changes a result.
target_compile_options(vusim_isa PRIVATE -ftree-vectorize -fno-trapping-math -fno-math-errno)
# A test links deliberately wrong versions of these in their place.
set_source_files_properties(footprint.cpp kernels/sums.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
