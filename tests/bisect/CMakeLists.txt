file(GLOB simulation_sources CONFIGURE_DEPENDS simulation/*.cpp)
add_library(bisect_simulation STATIC ${simulation_sources})
target_include_directories(bisect_simulation PUBLIC .)
target_compile_options(bisect_simulation PRIVATE ${CULPRIT_WARNINGS})
target_compile_definitions(bisect_simulation PRIVATE NOISE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/noise")
target_link_libraries(bisect_simulation PUBLIC culprit::bisect)

culprit_tests(bisect bisect_simulation)
culprit_benchmark(search benchmark/search.cpp bisect_simulation)
