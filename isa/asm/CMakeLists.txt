vusim_library(vusim_asm vusim_isa vusim_io)
