culprit_tests(demo culprit::demo culprit::report)
