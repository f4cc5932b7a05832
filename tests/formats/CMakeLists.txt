culprit_tests(formats culprit::formats)
