culprit_layer(config PUBLIC culprit::base culprit::formats PRIVATE culprit::git yaml-cpp)
