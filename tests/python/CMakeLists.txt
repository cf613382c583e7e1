# An interpreter cannot load a module that was built with a sanitizer.
if(NOT VUSIM_BUILD_PYTHON OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()
add_test(NAME python
         COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES
  ENVIRONMENT "PYTHONPATH=${vusim_BINARY_DIR}/python;XDG_CACHE_HOME=${vusim_BINARY_DIR}/cache")
