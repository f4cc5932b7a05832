#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "git/repository.hpp"

namespace culprit::lab {

// What old commits need in order to build: patches, and another command. Read once, so it holds for a job.
class Remedies {
 public:
  Remedies(const config::Build& build, git::Repository repository);

  // Empty if the config has none.
  [[nodiscard]] const std::vector<std::string>& fingerprint() const { return fingerprint_; }

  [[nodiscard]] std::string command_for(const std::string& commit) const;

  // Applies the patches that fit a fresh checkout.
  struct Patched {
    std::vector<std::string> applied, left_out;
  };
  [[nodiscard]] Patched patch(const std::filesystem::path& checkout) const;

 private:
  struct Patch {
    std::filesystem::path file;
    std::string text;
  };

  git::Repository repository_;
  std::string command_;
  std::vector<config::OlderCommand> older_;  // with hashes for revisions
  std::vector<Patch> patches_;
  std::vector<std::string> fingerprint_;
};

}  // namespace culprit::lab
