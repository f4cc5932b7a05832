culprit_layer(formats
  PUBLIC culprit::model
  PRIVATE PkgConfig::rapidjson PkgConfig::re2 pugixml::pugixml ${CSV_LIBRARY})
