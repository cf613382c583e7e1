vusim_library(vusim_diagnostics fmt::fmt)
