# What `cmake --install`, the .deb and the bundle hold. No path is absolute, so an installed tree can move.
include(CMakePackageConfigHelpers)

# The bundle keeps its libraries beside the tracer. An RPATH, unlike a RUNPATH, serves their own needs too.
set_target_properties(culprit PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/culprit")
target_link_options(culprit PRIVATE LINKER:--disable-new-dtags)
install(TARGETS culprit RUNTIME DESTINATION bin)

set(generated ${PROJECT_BINARY_DIR}/usage)
file(MAKE_DIRECTORY ${generated})
add_custom_command(TARGET culprit POST_BUILD WORKING_DIRECTORY ${generated}
  COMMAND culprit manual > culprit.1
  COMMAND culprit completion bash > culprit
  COMMAND culprit completion zsh > _culprit)
install(FILES ${generated}/culprit.1 DESTINATION share/man/man1)
install(FILES ${generated}/culprit DESTINATION share/bash-completion/completions)
install(FILES ${generated}/_culprit DESTINATION share/zsh/vendor-completions)

install(FILES README.md LICENSE DESTINATION share/doc/culprit)
install(DIRECTORY docs scripts/examples DESTINATION share/doc/culprit USE_SOURCE_PERMISSIONS OPTIONAL)

# find_package(Culprit) gives Culprit::timing, the timing header.
add_library(timing INTERFACE)
target_compile_features(timing INTERFACE cxx_std_17)
install(TARGETS timing EXPORT Culprit INCLUDES DESTINATION include)
install(FILES workloads/culprit_timing.hpp DESTINATION include)
install(EXPORT Culprit NAMESPACE Culprit:: FILE CulpritConfig.cmake DESTINATION share/cmake/Culprit)
write_basic_package_version_file(CulpritConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/CulpritConfigVersion.cmake DESTINATION share/cmake/Culprit)

set(CPACK_PACKAGE_NAME culprit)
set(CPACK_PACKAGE_CONTACT "The Culprit maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Builds and times revisions, stores every timing, and names the commit to blame.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, g++, make")  # for fetching, and for the demo
include(CPack)
