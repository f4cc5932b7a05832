culprit_tests(git culprit::git)
