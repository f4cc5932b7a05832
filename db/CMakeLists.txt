culprit_layer(db PUBLIC culprit::model PRIVATE SQLiteCpp SQLite::SQLite3 fmt::fmt)
