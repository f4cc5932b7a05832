culprit_tests(starter culprit::starter culprit::config)
