culprit_layer(report PUBLIC culprit::wording PRIVATE PkgConfig::re2 pugixml::pugixml Threads::Threads)
