culprit_tests(launcher culprit::launcher)
