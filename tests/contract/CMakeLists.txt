file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*.sh)
foreach(scenario IN LISTS scenarios)
  cmake_path(GET scenario STEM name)
  add_test(NAME Contract.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:culprit> $<TARGET_FILE_DIR:fake_nvml> ${name})
  set_tests_properties(Contract.${name} PROPERTIES LABELS contract TIMEOUT 600)
endforeach()
