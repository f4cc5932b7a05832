find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# culprit_tests(NAME libraries...)
# Makes the program NAME_tests of the .cpp files in the current folder, labelled NAME in CTest.
function(culprit_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  # Optimising the tests' own code takes longer than running it does.
  target_compile_options(${name}_tests PRIVATE ${CULPRIT_WARNINGS} -O0)
  target_link_libraries(${name}_tests PRIVATE ${ARGN} culprit::support GTest::gmock_main rapidcheck)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${name} TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

# culprit_benchmark(NAME SOURCE libraries...)
# Makes the program NAME_benchmark, which is built only when it is named.
function(culprit_benchmark name source)
  add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name}_benchmark PRIVATE ${CULPRIT_WARNINGS})
  target_link_libraries(${name}_benchmark PRIVATE ${ARGN} fmt::fmt)
  set_target_properties(${name}_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS folders)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
