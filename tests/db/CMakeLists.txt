culprit_tests(db culprit::db SQLiteCpp SQLite::SQLite3)
