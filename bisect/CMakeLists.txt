culprit_layer(bisect PUBLIC culprit::model)
