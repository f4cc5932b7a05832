culprit_layer(git
  PUBLIC culprit::base
  PRIVATE culprit::process PkgConfig::git2)
