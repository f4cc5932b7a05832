culprit_layer(wording PUBLIC culprit::model)
