if(NOT VUSIM_BUILD_PYTHON)
  return()
endif()

# The system's, which has NumPy, unless pip or the user names another.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(dlpack REQUIRED)

set(package ${vusim_BINARY_DIR}/python/vusim)
pybind11_add_module(vusim_python NO_EXTRAS native.cpp)
vusim_configure(vusim_python)
target_link_libraries(vusim_python PRIVATE vusim_client dlpack::dlpack)
target_compile_definitions(vusim_python PRIVATE VUSIM_VERSION="${vusim_VERSION}")
vusim_optimise_lightly(vusim_python)
set_target_properties(vusim_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
add_dependencies(vusim_python vusim vusim-cuda)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/vusim
     vusim/*.py vusim/*.pyi vusim/py.typed)
foreach(module IN LISTS modules)
  configure_file(vusim/${module} ${package}/${module} COPYONLY)
endforeach()

# In a wheel, the package's folder is the installed tree.
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ../../../bin/vusim ${package}/bin/vusim SYMBOLIC)
if(SKBUILD)
  install(TARGETS vusim_python LIBRARY DESTINATION .)
endif()
