#pragma once

#include <string>
#include <string_view>

namespace culprit::exchange {

// What a CSV column holds, going by its title. Those after `unit` have a meaning only in a long file.
enum class Role {
  none,
  commit,
  date,
  subject,
  author,
  testbed,
  gpu,
  cpu,
  workload,
  unit,
  case_name,
  label,  // Stands for the case where no column is called that.
  value,
  metric,
  better,
  decides,
  run,
  measured,
  workload_hash,
  toolchain,
  compilers,
  driver,
  details
};

// Letter case, spaces and punctuation do not matter: "Commit SHA" is a commit.
[[nodiscard]] Role role_of(std::string_view title);

struct Title {
  std::string name;
  std::string metric;
  std::string unit;
};

// Reads "copy (us)", "copy [us]" and "copy [allocations: count]". Other brackets are part of the name.
[[nodiscard]] Title split_title(const std::string& title);

// What split_title() reads back.
[[nodiscard]] std::string join_title(const Title& title);

}  // namespace culprit::exchange
