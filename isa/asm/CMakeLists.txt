vusim_library(vusim_asm vusim_io)
vusim_add_rooms(vusim_asm expand parse)
