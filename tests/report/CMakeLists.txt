culprit_tests(report culprit::report pugixml::pugixml)
