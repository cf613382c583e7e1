add_subdirectory(client)
find_package(nlohmann_json REQUIRED)

# The installed library. It is shared, so that its users need none of our dependencies to link.
add_library(vusim_api SHARED commands.cpp vector_core.cpp vusim.cpp)
vusim_claim_folder(vusim_api)
add_library(vusim::vusim ALIAS vusim_api)
target_include_directories(vusim_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                            $<INSTALL_INTERFACE:include>)
target_compile_features(vusim_api PUBLIC cxx_std_17)
target_compile_options(vusim_api PRIVATE ${VUSIM_WARNINGS})
target_compile_definitions(vusim_api PRIVATE VUSIM_VERSION="${vusim_VERSION}")
target_link_libraries(vusim_api PRIVATE vusim_client vusim_report PkgConfig::SYSTEMC
                                        nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
vusim_optimise_lightly(vusim_api)
set_target_properties(vusim_api PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${vusim_BINARY_DIR}/lib  # it finds `vusim` in ../bin
  OUTPUT_NAME vusim
  EXPORT_NAME vusim
  VERSION ${vusim_VERSION}
  SOVERSION ${vusim_VERSION_MAJOR}.${vusim_VERSION_MINOR})
