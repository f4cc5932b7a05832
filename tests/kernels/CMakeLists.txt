# The library has a Makefile of its own, so this project needs no CUDA toolkit.
foreach(check host cuda_compiles cuda)
  add_test(NAME Kernels.${check}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${check} ${CMAKE_CURRENT_BINARY_DIR}/${check})
  set_tests_properties(Kernels.${check} PROPERTIES LABELS kernels SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
