# One folder is one target, made of all the sources in it.

# Makes this folder the target's, for the check in layers.cmake. Tests may use any folder.
function(vusim_claim_folder target)
  file(RELATIVE_PATH folder ${vusim_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  if(NOT folder MATCHES "^tests")
    set_property(TARGET ${target} PROPERTY VUSIM_FOLDER ${folder})
    set_property(GLOBAL APPEND PROPERTY VUSIM_LAYERED_TARGETS ${target})
  endif()
endfunction()

# Applies the project's settings to a target, and links the libraries that follow.
function(vusim_configure target)
  vusim_claim_folder(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${vusim_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE ${VUSIM_WARNINGS})
  target_link_libraries(${target} PUBLIC ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${vusim_BINARY_DIR}/bin)
endfunction()

# vusim_library(TARGET [LIBRARY...])
function(vusim_library target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} STATIC ${sources})
  vusim_configure(${target} ${ARGN})
endfunction()

# vusim_add_rooms(TARGET FOLDER...): subfolders that sort a target's many files by subject.
function(vusim_add_rooms target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
endfunction()

# For a folder that is off the simulator's hot path: it compiles in half the time, which a newcomer's
# first build feels.
function(vusim_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
endfunction()

# vusim_test(TARGET [LIBRARY...]): a GoogleTest program.
function(vusim_test target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${target} ${sources})
  vusim_configure(${target} vusim_test_main ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${vusim_BINARY_DIR}/tests)
  vusim_optimise_lightly(${target})
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
  set_tests_properties(${target} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${vusim_BINARY_DIR}/cache)
endfunction()

# vusim_embed(TARGET FUNCTION ROOT FILE...): compiles files into TARGET, which declares and calls
#   namespace vusim { std::span<const EmbeddedFile> FUNCTION(); }
# Each FILE is given, and named, relative to ROOT.
function(vusim_embed target function root)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE inputs)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DROOT=${root}
            "-DFILES=${ARGN}" -P ${script}
    DEPENDS ${inputs} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
