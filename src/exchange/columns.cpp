#include "exchange/columns.hpp"

#include <map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "formats/direction.hpp"
#include "formats/units.hpp"
#include "formats/words.hpp"

namespace culprit::exchange {

Role role_of(std::string_view title) {
  static const std::map<Role, std::string_view> spellings{
      {Role::commit, "commit commithash commitid commitsha gitcommit githash gitsha sha hash revision rev"},
      {Role::date, "date timestamp datetime commitdate committime committed"},
      {Role::subject, "subject message commitmessage"},
      {Role::author, "author"},
      {Role::testbed, "testbed machine"},
      {Role::gpu, "gpu"},
      {Role::cpu, "cpu"},
      {Role::workload, "workload suite"},
      {Role::unit, "unit units"},
      {Role::case_name, "case casename name benchmark benchmarkname bench test testname"},
      {Role::label, "kernel op operation function scenario variable"},
      {Role::value, "value result time duration runtime realtime latency median mean"},
      {Role::metric, "metric"},
      {Role::better, "better"},
      {Role::decides, "decides"},
      {Role::run, "run"},
      {Role::measured, "measured"},
      {Role::workload_hash, "workloadhash"},
      {Role::toolchain, "toolchain"},
      {Role::compilers, "compilers"},
      {Role::driver, "driver"},
      {Role::details, "details"}};
  static const RE2 filler(R"([\p{Zs}\s_.#:-])");
  std::string word = formats::lower_case(title);
  RE2::GlobalReplace(&word, filler, "");
  for (const auto& [role, words] : spellings) {
    for (const std::string_view spelling : formats::split_words(words)) {
      if (spelling == word) return role;
    }
  }
  return Role::none;
}

Title split_title(const std::string& title) {
  static const RE2 with_metric(R"((?s)(.+) \[([^\[\]]+): ([^\[\]:]*)\])");
  static const RE2 with_unit(R"((?s)(.*\S)\s+[(\[]([^()\[\]]+)[)\]])");
  Title parts;
  if (RE2::FullMatch(title, with_metric, &parts.name, &parts.metric, &parts.unit)) return parts;
  if (RE2::FullMatch(title, with_unit, &parts.name, &parts.unit) && formats::is_known_unit(parts.unit))
    return parts;
  return {.name = title};
}

std::string join_title(const Title& title) {
  if (const auto unit = formats::parse_unit(title.unit);
      unit.quantity != formats::Quantity::other && unit.metric() == title.metric) {
    return fmt::format("{} ({})", title.name, title.unit);
  }
  return fmt::format("{} [{}: {}]", title.name, title.metric, title.unit);
}

}  // namespace culprit::exchange
