vusim_library(vusim_check vusim_trace)
vusim_add_rooms(vusim_check ordering)
