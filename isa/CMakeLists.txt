vusim_library(vusim_isa fmt::fmt)
