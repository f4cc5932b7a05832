culprit_layer(demo PUBLIC culprit::base culprit::model PRIVATE culprit::git culprit::gpu culprit::process)

file(GLOB_RECURSE library CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/kernels/Makefile ${PROJECT_SOURCE_DIR}/kernels/*.[ch]pp
     ${PROJECT_SOURCE_DIR}/kernels/*.cu ${PROJECT_SOURCE_DIR}/kernels/*.cuh)
culprit_embed(culprit_demo culprit::demo::library_sources ${PROJECT_SOURCE_DIR} ${library})
culprit_embed(culprit_demo culprit::demo::suite_sources ${PROJECT_SOURCE_DIR}
              workloads/Makefile workloads/culprit_timing.hpp workloads/suite.cpp)
