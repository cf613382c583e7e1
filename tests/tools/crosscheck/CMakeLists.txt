vusim_test(vusim_crosscheck_test vusim_crosscheck)
add_dependencies(vusim_crosscheck_test vusim vusim-cuda)

# To show that the replay bites, this test links copies of the simulator's own sources in which
# faults can be switched on. Each pair of arguments is a piece of the source and what replaces it.
function(add_mutated_copy source)
  set(path ${vusim_SOURCE_DIR}/${source})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} code)
  while(ARGN)
    list(POP_FRONT ARGN original replacement)
    string(FIND "${code}" "${original}" position)
    if(position LESS 0)
      message(FATAL_ERROR "${source} no longer has `${original}`: update ${CMAKE_CURRENT_LIST_FILE}")
    endif()
    string(REPLACE "${original}" "${replacement}" code "${code}")
  endwhile()
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/mutated/${source})
  file(CONFIGURE OUTPUT ${copy} CONTENT "#include \"tests/tools/crosscheck/mutation.h\"\n@code@" @ONLY)
  target_sources(vusim_crosscheck_test PRIVATE ${copy})
  set_source_files_properties(${copy} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

add_mutated_copy(isa/machine/kernels/sums.cpp
  "!step_.units.all_finite(" "mutation == Mutation::TreeOrder || !step_.units.all_finite("
  "get(bits, 2 * node)" "get(bits, mutation == Mutation::TreeOrder ? node : 2 * node)"
  "get(bits, 2 * node + 1)" "get(bits, mutation == Mutation::TreeOrder ? node + nodes : 2 * node + 1)")
add_mutated_copy(isa/table/footprint.cpp
  "elements - (count - 1) * lanes" "mutation == Mutation::TailMask ? lanes : elements - (count - 1) * lanes"
  "return element * kBlocksPerRepeat" "return mutation == Mutation::StrideUnit ? kBlockBytes : element * kBlocksPerRepeat")
