culprit_layer(lab
  PUBLIC culprit::base culprit::config culprit::formats culprit::git culprit::gpu culprit::process
  PRIVATE PkgConfig::re2 Threads::Threads)
