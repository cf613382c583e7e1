# Feeds the stored case CASE to PROGRAM. Its lines that start with "#> " are the expected replies,
# without the lines that every good reply has.
cmake_minimum_required(VERSION 3.20)
execute_process(COMMAND "${PROGRAM}" serve ${OPTIONS}
  INPUT_FILE "${CASE}" OUTPUT_VARIABLE replies RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "vusim-cuda ended with '${status}' after:\n${replies}")
endif()

string(REGEX MATCH "device [^\n]*" device "${replies}")
message(STATUS "${device}")
string(REPLACE "\n" ";" actual "${replies}")
list(FILTER actual EXCLUDE REGEX "^(vusim-cuda 1 ok|backend .*|device .*|end|)$")
file(STRINGS "${CASE}" expected REGEX "^#> ")
list(TRANSFORM expected REPLACE "^#> " "")

foreach(line IN ZIP_LISTS expected actual)
  if(NOT "${line_0}" STREQUAL "${line_1}")
    message(SEND_ERROR "expected: ${line_0}\n     got: ${line_1}")
  endif()
endforeach()
