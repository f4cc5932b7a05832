#define CATCH_CONFIG_ENABLE_BENCHMARKING
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif

extern "C" void work();

TEST_CASE("work, as shipped") {
  BENCHMARK("one call") { work(); };
}
