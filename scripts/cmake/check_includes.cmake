# The check behind vusim_enforce_layers(): every #include against the folders that RULES allows.
cmake_minimum_required(VERSION 3.22)
include(${RULES})

set(layers isa sim tools)

# The innermost folder with a target of its own that holds PATH; empty if there is none.
function(owner_of path result)
  while(path AND NOT path IN_LIST folders)
    cmake_path(GET path PARENT_PATH path)
  endwhile()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

function(layer_of path result)
  string(REGEX MATCH "^[a-z]+" top ${path})
  list(FIND layers ${top} layer)
  set(${result} ${layer} PARENT_SCOPE)
endfunction()

foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources RELATIVE ${ROOT} ${ROOT}/${layer}/*.h ${ROOT}/${layer}/*.cpp
       ${ROOT}/${layer}/*.cu ${ROOT}/${layer}/*.cuh)
  foreach(source IN LISTS sources)
    owner_of(${source} user)
    if(NOT user)
      continue()  # not part of this build
    endif()
    layer_of(${source} user_layer)
    file(STRINGS ${ROOT}/${source} includes REGEX "^#include \"(isa|sim|tools)/")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]*)\".*" "\\1")
    foreach(header IN LISTS includes)
      owner_of(${header} used)
      layer_of(${header} used_layer)
      if(used_layer GREATER user_layer OR NOT used IN_LIST may_use_${user})
        message(SEND_ERROR "${source} includes ${header}, but ${user} may not depend on ${used}")
      endif()
    endforeach()
  endforeach()
endforeach()
