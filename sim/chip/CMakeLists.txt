find_package(tomlplusplus REQUIRED)

vusim_library(vusim_chip vusim_io)
target_link_libraries(vusim_chip PRIVATE tomlplusplus::tomlplusplus)

include(profiles.cmake)
vusim_add_profiles(vusim_chip)
