culprit_tests(nightly culprit::report culprit::watch culprit::process PkgConfig::httplib)
add_dependencies(nightly_tests culprit)
