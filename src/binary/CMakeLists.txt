culprit_layer(binary PUBLIC culprit::model PRIVATE PkgConfig::elfutils PkgConfig::unpacking PkgConfig::re2)
