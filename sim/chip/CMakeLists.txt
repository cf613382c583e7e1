find_package(tomlplusplus REQUIRED)

vusim_library(vusim_chip vusim_io)
target_link_libraries(vusim_chip PRIVATE tomlplusplus::tomlplusplus)
vusim_embed(vusim_chip chip_profiles ${CMAKE_CURRENT_SOURCE_DIR}/profiles 910b.toml 910b3.toml
            910b4.toml)

# The keys of the built-in profile, so that an instruction without its latency does not compile.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS profiles/910b.toml)
file(STRINGS profiles/910b.toml keys REGEX "^\\[")
list(TRANSFORM keys REPLACE "[][]" "\"")
list(JOIN keys ", " keys)
file(CONFIGURE OUTPUT profile_keys.h CONTENT
     "#include <string_view>\ninline constexpr std::string_view kProfileKeys[] = {@keys@};\n")
target_include_directories(vusim_chip PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
