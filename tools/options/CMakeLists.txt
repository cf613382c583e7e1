find_package(CLI11 REQUIRED)

vusim_library(vusim_options vusim_console vusim_html)
target_link_libraries(vusim_options PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
vusim_optimise_lightly(vusim_options)
