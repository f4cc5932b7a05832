culprit_tests(git culprit::git)
culprit_benchmark(repository benchmark/repository.cpp culprit::git)
