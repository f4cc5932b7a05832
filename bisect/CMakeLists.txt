culprit_layer(bisect PRIVATE Boost::headers)
