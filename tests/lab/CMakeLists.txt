culprit_tests(lab culprit::lab)
