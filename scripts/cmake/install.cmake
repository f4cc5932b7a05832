# What `cmake --install`, the .deb and the bundle hold. No path is absolute, so an installed tree can move.
include(CMakePackageConfigHelpers)

# The bundle keeps its libraries beside the tracer. An RPATH, unlike a RUNPATH, serves their own needs too.
set_target_properties(culprit PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/culprit")
target_link_options(culprit PRIVATE LINKER:--disable-new-dtags)
install(TARGETS culprit RUNTIME DESTINATION bin)

# Installs, as FILE, what the program prints for the arguments.
function(install_printed file arguments)
  set(printed ${PROJECT_BINARY_DIR}/usage/${file})
  cmake_path(GET printed PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:culprit>]] ${arguments} OUTPUT_FILE [[${printed}]]
                                COMMAND_ERROR_IS_FATAL ANY)")
  cmake_path(GET file PARENT_PATH destination)
  install(FILES ${printed} DESTINATION ${destination})
endfunction()
install_printed(share/man/man1/culprit.1 manual)
install_printed(share/bash-completion/completions/culprit "completion bash")
install_printed(share/zsh/vendor-completions/_culprit "completion zsh")

install(FILES README.md LICENSE DESTINATION share/doc/culprit)
install(DIRECTORY docs scripts/examples DESTINATION share/doc/culprit USE_SOURCE_PERMISSIONS)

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
