culprit_tests(explain culprit::explain)
target_compile_definitions(explain_tests PRIVATE RECORDINGS="${CMAKE_CURRENT_SOURCE_DIR}/recordings")
