culprit_tests(exchange culprit::exchange)
