vusim_library(vusim_check vusim_isa)
