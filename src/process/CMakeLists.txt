culprit_layer(process PUBLIC culprit::base PRIVATE Boost::filesystem Threads::Threads)
