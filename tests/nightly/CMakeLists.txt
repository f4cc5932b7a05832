culprit_tests(nightly culprit::jobs culprit::process PkgConfig::httplib)
add_dependencies(nightly_tests culprit)
