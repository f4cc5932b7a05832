culprit_layer(base
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::re2 PkgConfig::utf8proc PkgConfig::xxhash)
