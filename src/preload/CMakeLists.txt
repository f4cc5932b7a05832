# Libraries that the loader puts into users' processes. They use the C library alone, so that they start at once and
# bring no second C++ runtime.
foreach(name build_hook sampler)
  add_library(culprit_${name} MODULE ${name}.cpp)
  target_compile_options(culprit_${name} PRIVATE ${CULPRIT_WARNINGS} -O2 -fno-exceptions -fno-sanitize=all)
  target_link_options(culprit_${name} PRIVATE -fno-sanitize=all LINKER:--as-needed)
  set_target_properties(culprit_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS culprit_${name} LIBRARY DESTINATION lib/culprit)
  add_dependencies(culprit culprit_${name})
endforeach()
