culprit_layer(process PUBLIC culprit::base PRIVATE Threads::Threads)
