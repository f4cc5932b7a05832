# Any test can drive whole jobs by linking fake_project.
add_library(fake_project STATIC fake/fake_project.cpp)
target_include_directories(fake_project PUBLIC .)
target_compile_options(fake_project PRIVATE ${CULPRIT_WARNINGS} -O0)
target_link_libraries(fake_project PUBLIC culprit::engine culprit::support)

culprit_tests(engine fake_project culprit::investigate)
