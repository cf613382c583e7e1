# Folders depend one way. A folder may include only from the folders whose targets it links, and
# links go from tools to sim to isa, never back or in a circle. The build fails otherwise.

# The project's own targets that TARGET links, directly or not, by their folders.
function(vusim_linked_folders target visiting result)
  if(target IN_LIST visiting)
    message(FATAL_ERROR "These targets depend on each other in a circle: ${visiting}")
  endif()
  get_property(folders TARGET ${target} PROPERTY VUSIM_FOLDER)
  get_property(links TARGET ${target} PROPERTY LINK_LIBRARIES)
  foreach(link IN LISTS links)
    if(link MATCHES "^vusim_")
      vusim_linked_folders(${link} "${visiting};${target}" further)
      list(APPEND folders ${further})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

# Call it once all targets exist. Each of them is then built after the check.
function(vusim_enforce_layers)
  get_property(targets GLOBAL PROPERTY VUSIM_LAYERED_TARGETS)
  # The CUDA reference shares no code with the simulator: that is its point.
  set(rules "set(folders tools/cuda)\nset(may_use_tools/cuda tools/cuda)\n")
  foreach(target IN LISTS targets)
    get_property(folder TARGET ${target} PROPERTY VUSIM_FOLDER)
    vusim_linked_folders(${target} "" allowed)
    string(APPEND rules "list(APPEND folders ${folder})\nlist(APPEND may_use_${folder} ${allowed})\n")
  endforeach()
  file(CONFIGURE OUTPUT ${vusim_BINARY_DIR}/layer_rules.cmake CONTENT "${rules}")

  file(GLOB_RECURSE sources RELATIVE ${vusim_SOURCE_DIR} isa/*.h isa/*.cpp sim/*.h sim/*.cpp
       tools/*.h tools/*.cpp tools/*.cu tools/*.cuh)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)
  list(TRANSFORM sources PREPEND ${vusim_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  add_custom_command(
    OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${vusim_SOURCE_DIR} -DRULES=layer_rules.cmake -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${paths} ${script} ${vusim_BINARY_DIR}/layer_rules.cmake
    COMMENT "Checking that folders depend one way"
    VERBATIM)
  add_custom_target(vusim_layers DEPENDS layers.checked)
  add_dependencies(vusim_diagnostics vusim_layers)
endfunction()
