culprit_tests(demo culprit::demo)
