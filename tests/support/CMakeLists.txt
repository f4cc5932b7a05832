culprit_layer(support PUBLIC culprit::base)
