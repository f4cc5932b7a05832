culprit_layer(explain PUBLIC culprit::gpu culprit::model PRIVATE PkgConfig::re2)
