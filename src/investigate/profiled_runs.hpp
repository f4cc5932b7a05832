#pragma once

#include <string>
#include <vector>

#include "base/scratch_folder.hpp"
#include "binary/line_table.hpp"
#include "engine/job.hpp"
#include "lab/source_files.hpp"
#include "model/profile.hpp"

namespace culprit::investigate {

// Whether a commit holds C, C++, CUDA or Python, whose code a profile can name.
[[nodiscard]] bool has_source_to_follow(const git::Repository& repository, const std::string& commit);

// The names for a workload's filter that run this case alone, so that it cannot be taken for another.
[[nodiscard]] std::vector<std::string> filter_for(const config::Config& config, const CaseChange& change);

// Runs of one case on one revision, under the samplers. They are no part of the evidence on speed.
class ProfiledRuns {
 public:
  // Throws if the revision cannot be built.
  ProfiledRuns(engine::Workspace& workspace, engine::Job& job, const Revision& revision, CaseChange change);

  // Adds a run to the profile. Throws if it fails.
  void run_again();

  [[nodiscard]] const Profile& profile() const { return profile_; }

  // The name of the build's program or library that took over half of the runs' time. Empty if none did.
  [[nodiscard]] std::string busiest_own_module() const;

  // Where one of its functions lies, by the repository's paths. Native code has them only with a line table.
  [[nodiscard]] binary::Lines lines_of(const HostFunction& function) const;

  // The same, or else the source of the object that defines it. Empty if neither is known.
  [[nodiscard]] std::string file_of(const HostFunction& function) const;

 private:
  engine::Workspace& workspace_;
  engine::Job& job_;
  CaseChange change_;
  lab::HeldBuild build_;
  lab::SourceFiles sources_;
  ScratchFolder folder_;
  Profile profile_;
};

// Runs the two in turn until their profiles hold enough samples, `is_enough` says so, or `worth` is spent.
void profile_in_turn(const engine::Workspace& workspace, ProfiledRuns& fast, ProfiledRuns& slow,
                     Seconds worth, const std::function<bool()>& is_enough = {});

}  // namespace culprit::investigate
