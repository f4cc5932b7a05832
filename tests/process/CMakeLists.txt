culprit_tests(process culprit::process)
