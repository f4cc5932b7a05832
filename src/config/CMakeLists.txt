culprit_layer(config PUBLIC culprit::base culprit::formats PRIVATE culprit::git PkgConfig::re2 yaml-cpp)
