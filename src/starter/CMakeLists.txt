culprit_layer(starter PUBLIC culprit::base PRIVATE PkgConfig::re2 yaml-cpp)
