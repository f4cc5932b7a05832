culprit_layer(report PUBLIC culprit::wording PRIVATE culprit::binary PkgConfig::re2 pugixml::pugixml Threads::Threads)
