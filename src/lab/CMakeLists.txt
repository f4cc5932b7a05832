culprit_layer(lab
  PUBLIC culprit::base culprit::binary culprit::config culprit::formats culprit::git culprit::gpu culprit::process
  PRIVATE culprit::launcher PkgConfig::re2 Threads::Threads)
