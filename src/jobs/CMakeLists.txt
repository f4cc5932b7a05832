culprit_layer(jobs
  PUBLIC culprit::base culprit::bisect culprit::config culprit::db culprit::exchange culprit::lab culprit::report
  PRIVATE culprit::notify PkgConfig::re2 spdlog::spdlog culprit::starter)
