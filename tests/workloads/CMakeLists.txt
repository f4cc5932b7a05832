culprit_tests(workloads)
target_include_directories(workloads_tests PRIVATE ${PROJECT_SOURCE_DIR})
