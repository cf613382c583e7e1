vusim_library(vusim_numbers vusim_diagnostics)
# Lets the conversions vectorise; none of these changes a result.
target_compile_options(vusim_numbers PRIVATE -ftree-vectorize -fno-trapping-math -fno-math-errno)
