find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
# The system's, which has NumPy.
find_program(VUSIM_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# An object library, so that this main() comes before the one that libsystemc exports.
add_library(vusim_test_main OBJECT support/main.cpp)
vusim_configure(vusim_test_main GTest::gmock GTest::gtest fmt::fmt)
target_compile_definitions(vusim_test_main PUBLIC VUSIM_SOURCE_DIR="${vusim_SOURCE_DIR}"
                                                  VUSIM_BIN_DIR="${vusim_BINARY_DIR}/bin")

file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM lists ${CMAKE_CURRENT_LIST_FILE})
# A consumer is a project of its own.
list(FILTER lists EXCLUDE REGEX "/consumer/CMakeLists.txt$")
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.sh ${vusim_BINARY_DIR}/bin)
# A consumer cannot load a library that was built with a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${vusim_BINARY_DIR})
endif()
