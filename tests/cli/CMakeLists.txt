culprit_tests(cli culprit::report)
add_dependencies(cli_tests culprit)
