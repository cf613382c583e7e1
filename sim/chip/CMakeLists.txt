find_package(tomlplusplus REQUIRED)

vusim_library(vusim_chip vusim_io)
target_link_libraries(vusim_chip PRIVATE tomlplusplus::tomlplusplus)
vusim_embed(vusim_chip chip_profiles ${CMAKE_CURRENT_SOURCE_DIR}/profiles 910b.toml 910b3.toml
            910b4.toml)
