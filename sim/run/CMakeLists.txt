find_package(cereal REQUIRED)

vusim_library(vusim_run vusim_check vusim_provenance vusim_timing $<BUILD_INTERFACE:cereal::cereal>)
