culprit_layer(db PUBLIC culprit::model PRIVATE culprit::wording SQLiteCpp SQLite::SQLite3 fmt::fmt)
