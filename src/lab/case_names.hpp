// Keeps what differs from one revision or run to the next out of the names of cases.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "git/repository.hpp"
#include "lab/builder.hpp"
#include "model/run.hpp"

namespace culprit::lab {

// Whether it holds <commit>, <temp> or <address>, for which no filter could give the tool its own word.
[[nodiscard]] bool has_placeholder(const std::string& case_name);

// hyperfine names a case after its command, and pytest after its parameters. A path, a commit or an address
// in those would make it another case at each revision.
class CaseNames {
 public:
  // `suite` must outlive it.
  CaseNames(git::Repository repository, const Suite& suite)
      : repository_(std::move(repository)), suite_(suite) {}

  // Cases that would get one name are numbered in their order.
  void steady(Run& run, const HeldBuild& build, const std::string& command);

  // At a tagged commit, `git describe` gives the bare tag. That is taken for <commit> only in a name that
  // another run has shown with one, since "v2" may as well be a kernel's name.
  void steady_tags(Run& run, const HeldBuild& build);

 private:
  [[nodiscard]] std::string without_commit(std::string name, const std::string& commit);
  [[nodiscard]] const std::vector<git::Tag>& tags();

  git::Repository repository_;
  const Suite& suite_;
  std::optional<std::vector<git::Tag>> tags_;
  std::set<std::string> with_commit_;
};

}  // namespace culprit::lab
