culprit_layer(support PUBLIC culprit::base)
set_source_files_properties(project.cpp PROPERTIES COMPILE_DEFINITIONS PROGRAM_FOLDER="${PROJECT_BINARY_DIR}")
