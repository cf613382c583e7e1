vusim_library(vusim_asm vusim_io)
