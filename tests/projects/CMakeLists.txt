culprit_tests(projects culprit::report)
add_dependencies(projects_tests culprit)
