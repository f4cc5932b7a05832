culprit_layer(db PRIVATE SQLiteCpp SQLite::SQLite3 fmt::fmt)
