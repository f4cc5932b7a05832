culprit_layer(report PUBLIC culprit::base PRIVATE PkgConfig::re2 pugixml::pugixml Threads::Threads)
