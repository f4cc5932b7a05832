culprit_tests(db culprit::db SQLiteCpp SQLite::SQLite3)
target_compile_definitions(db_tests PRIVATE CULPRIT_DB_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
culprit_benchmark(fill benchmark/fill.cpp culprit::db)
