culprit_layer(lab
  PUBLIC culprit::base culprit::config culprit::formats culprit::git culprit::gpu culprit::process
  PRIVATE PkgConfig::re2 Threads::Threads)
culprit_embed(culprit_lab culprit::lab::compiler_launcher ${CMAKE_CURRENT_SOURCE_DIR} compile.sh)
