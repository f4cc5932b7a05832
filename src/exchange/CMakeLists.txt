culprit_layer(exchange PUBLIC culprit::base culprit::db culprit::formats
              PRIVATE nlohmann_json::nlohmann_json PkgConfig::re2 PkgConfig::utf8proc)
