culprit_layer(launcher EXCLUDE "^main\\.cpp$")

# Every compiler of a cached build starts through this program. It links none of Culprit's libraries, so it starts at
# once, and a copy of it runs from any folder.
add_executable(culprit-compile main.cpp)
target_compile_options(culprit-compile PRIVATE ${CULPRIT_WARNINGS})
target_link_libraries(culprit-compile PRIVATE culprit::launcher)
target_link_options(culprit-compile PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
set_target_properties(culprit-compile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS culprit-compile RUNTIME DESTINATION lib/culprit)
add_dependencies(culprit culprit-compile)
