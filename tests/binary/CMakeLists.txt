culprit_tests(binary culprit::binary)
