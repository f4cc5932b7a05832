// Has make or ninja build only the files that some workloads use.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "git/repository.hpp"
#include "lab/build_calls.hpp"

namespace culprit::lab {

// Keeps with the build which of its files a run of the workload opened or loaded.
void note_used_files(const HeldBuild& build, const std::string& workload,
                     const std::set<std::filesystem::path>& files);

class Goals {
 public:
  // From whole builds on which the workloads have run. Nothing unless those agree on what is needed, each
  // made it in one call for its default goal, and that call linked something else too.
  [[nodiscard]] static std::optional<Goals> of(const std::vector<HeldBuild>& builds,
                                               const std::vector<std::string>& workloads,
                                               const git::Repository& repository);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // Hands them to the build that gets this environment, which must note its calls.
  void attach(const HeldBuild& build, process::Environment& environment) const;

  // Whether it has all that is needed, compiled and linked with the options that the whole builds had. A
  // Makefile may give its default goal options of its own.
  [[nodiscard]] bool are_met_by(const HeldBuild& build) const;

 private:
  Call call_;
  std::vector<std::string> names_;
  std::set<std::string> needed_;
  std::map<std::string, std::set<std::string>> options_;  // by output: those that all the whole builds gave
};

}  // namespace culprit::lab
