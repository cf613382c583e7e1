vusim_library(vusim_io vusim_trace)
