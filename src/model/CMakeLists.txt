culprit_layer(model PUBLIC culprit::base Boost::headers)
