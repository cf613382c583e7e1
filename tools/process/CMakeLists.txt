vusim_library(vusim_process fmt::fmt)
vusim_optimise_lightly(vusim_process)
