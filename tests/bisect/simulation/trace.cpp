#include "simulation/trace.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include "base/averages.hpp"
#include "bisect/records.hpp"

namespace culprit::bisect::simulation {
namespace {

constexpr std::size_t kLength = 3000;

Trace read_trace(const std::string& machine, const std::string& case_name) {
  std::ifstream file(NOISE_FOLDER "/" + machine + ".csv");
  Trace trace;
  for (std::string line; std::getline(file, line);) {
    std::replace(line.begin(), line.end(), ',', ' ');
    std::istringstream fields(line);
    std::string process;
    std::string name;
    if (!(fields >> process >> name) || name != case_name) continue;
    std::vector<double> samples;
    for (double sample = 0; fields >> sample;) samples.push_back(sample);
    trace.push_back(summarise(samples).value());
  }
  if (trace.empty()) throw std::runtime_error("no recording of " + case_name + " on " + machine);
  const double usual = median(trace);
  for (double& value : trace) value /= usual;
  return trace;
}

template <typename Draw>
Trace made_up(double size, std::uint64_t seed, Draw draw) {
  std::mt19937_64 random(seed);
  Trace trace(kLength);
  for (double& value : trace) value = std::exp(std::clamp(size * draw(random), -5.0, 5.0));
  return trace;
}

double normal(std::mt19937_64& random) { return std::normal_distribution()(random); }
bool one_in(int times, std::mt19937_64& random) { return std::bernoulli_distribution(1.0 / times)(random); }

}  // namespace

const Trace& recorded(const std::string& machine, const std::string& case_name) {
  static std::map<std::pair<std::string, std::string>, Trace> known;
  Trace& trace = known[{machine, case_name}];
  if (trace.empty()) trace = read_trace(machine, case_name);
  return trace;
}

Trace bell_curve(double size, std::uint64_t seed) { return made_up(size, seed, normal); }

Trace two_modes(double size, std::uint64_t seed) {
  return made_up(size, seed, [slow = false](auto& random) mutable {
    slow = slow != one_in(4, random);
    return normal(random) + (slow ? 4 : -4);
  });
}

Trace heavy_tails(double size, std::uint64_t seed) {
  return made_up(size, seed, [](auto& random) {
    const double draw = std::cauchy_distribution()(random);
    return draw > 0 ? 3 * draw : draw;
  });
}

Trace drifting(double size, std::uint64_t seed) {
  return made_up(size, seed, [speed = 0.0](auto& random) mutable {
    speed = 0.995 * speed + normal(random) * (one_in(40, random) ? 10 : 1);
    return speed + normal(random);
  });
}

}  // namespace culprit::bisect::simulation
