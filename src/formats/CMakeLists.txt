culprit_layer(formats
  PUBLIC culprit::base
  PRIVATE PkgConfig::rapidjson PkgConfig::re2 pugixml::pugixml ${CSV_LIBRARY})
