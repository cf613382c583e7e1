# The installed tree and its Debian package. Every path in it is relative, so it can be moved; that
# is also why the folder names are fixed rather than the platform's.
include(CMakePackageConfigHelpers)

install(TARGETS vusim_api EXPORT vusim_targets LIBRARY DESTINATION lib)
install(DIRECTORY sim/api/include/ DESTINATION include)
install(EXPORT vusim_targets NAMESPACE vusim:: FILE vusimConfig.cmake DESTINATION lib/cmake/vusim)
write_basic_package_version_file(vusimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${vusim_BINARY_DIR}/vusimConfigVersion.cmake DESTINATION lib/cmake/vusim)

install(TARGETS vusim RUNTIME DESTINATION bin)
install(DIRECTORY programs DESTINATION share/vusim)
install(DIRECTORY docs DESTINATION share/doc/vusim)
install(FILES README.md LICENSE DESTINATION share/doc/vusim)

# vusim writes these itself, which a cross-compiled one cannot do here.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT vusim.1 vusim.bash
    COMMAND vusim manual > vusim.1
    COMMAND vusim completion bash > vusim.bash
    DEPENDS vusim)
  add_custom_target(vusim_shell_support ALL DEPENDS vusim.1 vusim.bash)
  add_dependencies(vusim_tools vusim_shell_support)
  install(FILES ${vusim_BINARY_DIR}/vusim.1 DESTINATION share/man/man1)
  install(FILES ${vusim_BINARY_DIR}/vusim.bash DESTINATION share/bash-completion/completions
          RENAME vusim)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The vusim maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs vector programs and Ascend C kernels bit for bit, finds their races, and tells how many
cycles they take and why.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# `vusim cc` runs the host's compiler.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++")
include(CPack)
