add_subdirectory(code)
add_subdirectory(formula)
add_subdirectory(search)
add_subdirectory(report)
