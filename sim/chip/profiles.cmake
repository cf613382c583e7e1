# Compiles the built-in profiles into a target that has this folder's sources.
function(vusim_add_profiles target)
  set(profiles ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/profiles)
  vusim_embed(${target} chip_profiles ${profiles} 910b.toml 910b3.toml 910b4.toml)

  # The keys of the built-in profile, so that an instruction without its latency does not compile.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles}/910b.toml)
  file(STRINGS ${profiles}/910b.toml keys REGEX "^\\[")
  list(TRANSFORM keys REPLACE "[][]" "\"")
  list(JOIN keys ", " keys)
  file(CONFIGURE OUTPUT profile_keys.h CONTENT
       "#include <string_view>\ninline constexpr std::string_view kProfileKeys[] = {@keys@};\n")
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
