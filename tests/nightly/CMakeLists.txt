culprit_tests(nightly fake_project culprit::investigate culprit::watch culprit::process PkgConfig::httplib)
add_dependencies(nightly_tests culprit)
