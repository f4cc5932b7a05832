#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/scratch_folder.hpp"
#include "lab/builder.hpp"
#include "lab/probe.hpp"

namespace culprit::lab {

// Replays a build's compiler calls in checkouts of its own, which it moves from commit to commit.
class Prober {
 public:
  // All but `repository` must outlive it.
  Prober(const config::Config& config, git::Repository repository, const Builder& builder, Host& host);

  // How many it makes side by side.
  [[nodiscard]] std::size_t width() const;

  [[nodiscard]] std::vector<Probe> probe(const std::vector<ProbeRequest>& requests);

 private:
  [[nodiscard]] Probe probe(const ProbeRequest& request, const std::filesystem::path& folder) const;
  // `root` stands for the build's folder, and the outputs go to `folder`.
  [[nodiscard]] Probe compile(const Unit& unit, const ProbeRequest& request,
                              const std::filesystem::path& root, const std::filesystem::path& folder) const;
  void add_made_files(const Unit& unit, const std::filesystem::path& root) const;
  [[nodiscard]] std::string find_source(const Unit& unit, const std::string& commit,
                                        const std::filesystem::path& root) const;

  const config::Config& config_;
  git::Repository repository_;
  const Builder& builder_;
  Host& host_;
  std::optional<ScratchFolder> scratch_;
};

}  // namespace culprit::lab
