culprit_tests(config culprit::config)
