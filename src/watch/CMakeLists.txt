culprit_layer(watch PUBLIC culprit::engine PRIVATE culprit::investigate culprit::notify)
