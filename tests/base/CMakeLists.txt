culprit_tests(base culprit::base)
