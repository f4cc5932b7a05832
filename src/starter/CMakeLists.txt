culprit_layer(starter PUBLIC culprit::engine PRIVATE PkgConfig::re2 yaml-cpp)
