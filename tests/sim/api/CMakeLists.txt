vusim_test(vusim_api_test vusim_api PkgConfig::SYSTEMC)
add_dependencies(vusim_api_test vusim)

# SystemC frees a thread's stack without unwinding it, and AddressSanitizer misreads the next stack
# in that place. So each test that has threads gets a process of its own, and no search for leaks,
# which would read the freed stack.
include(GoogleTest)
gtest_add_tests(TARGET vusim_api_test SOURCES vector_core_test.cpp TEST_LIST with_threads)
set_tests_properties(${with_threads} PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
set_property(TEST vusim_api_test APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-OwnMemory.*)
