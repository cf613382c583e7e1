# A consumer cannot load a library that was built with a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME released
           COMMAND ${VUSIM_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/released_test.py ${vusim_BINARY_DIR})
endif()
