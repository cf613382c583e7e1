vusim_library(vusim_table vusim_numbers)
# A test links a deliberately wrong version of this in its place.
set_source_files_properties(footprint.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
