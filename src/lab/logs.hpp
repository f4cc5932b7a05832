#pragma once

#include <filesystem>
#include <string>

namespace culprit::lab {

// The logs of builds and of failed runs. They outlive the builds, and only the newest are kept.
class Logs {
 public:
  explicit Logs(std::filesystem::path folder);

  [[nodiscard]] std::filesystem::path path(const std::string& name) const {
    return folder_ / (name + ".log");
  }

  void trim() const;

 private:
  std::filesystem::path folder_;
};

[[nodiscard]] bool is_disk_full(const std::filesystem::path& folder);

// After a command has failed: throws if the cause was a full disk, which is no commit's fault.
void throw_if_disk_full(const std::filesystem::path& log);

}  // namespace culprit::lab
