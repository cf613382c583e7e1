# NumPy is the second opinion on formulas and on the files that it writes.
foreach(subject formulas archives plans)
  add_test(NAME numpy_${subject}
           COMMAND ${VUSIM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py)
  set_tests_properties(numpy_${subject} PROPERTIES ENVIRONMENT VUSIM=${vusim_BINARY_DIR}/bin/vusim)
endforeach()
