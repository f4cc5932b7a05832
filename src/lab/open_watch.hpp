#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "base/descriptor.hpp"
#include "process/process.hpp"

namespace culprit::lab {

// Has the kernel list the files that are opened in some folders, on the machine that makes a run. That takes
// in static programs and the scripts of any interpreter, and nothing of ours wakes during the run.
class OpenWatch {
 public:
  using Paths = std::set<std::filesystem::path>;

  // Asks that the run with this environment be watched. Both machines must see the folder `records`.
  static void ask(const std::filesystem::path& records, const Paths& folders,
                  process::Environment& environment);

  // The files that the run opened and did not write, or nothing if the kernel could not list them all.
  [[nodiscard]] static std::optional<Paths> answer(const std::filesystem::path& records);

  // Does nothing unless it was asked for.
  explicit OpenWatch(const process::Environment& environment);

  void write_answer() const;

 private:
  std::filesystem::path records_;  // empty unless every folder is watched
  Descriptor events_;
  std::map<int, std::filesystem::path> folders_;
};

}  // namespace culprit::lab
