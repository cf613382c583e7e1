vusim_library(vusim_job vusim_options)
target_include_directories(vusim_job PUBLIC ../include)
