culprit_layer(report PUBLIC culprit::base PRIVATE Threads::Threads)
