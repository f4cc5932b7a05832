culprit_tests(report culprit::report)
