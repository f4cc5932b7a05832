// What `culprit kernels` answers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/results.hpp"

namespace culprit {

// One kernel's machine code. Where it is built for several architectures, the fingerprint covers them all and
// the figures are of the newest.
struct KernelCode {
  std::string fingerprint;
  long registers = 0;
  long local_bytes = 0;
  long shared_bytes = 0;
  long instructions = 0;

  CULPRIT_FIELDS(fingerprint, registers, local_bytes, shared_bytes, instructions)
};

struct Kernel {
  std::string name;  // demangled
  KernelCode code;

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    KernelCode::fields(self.code, field);
  }
};

enum class KernelStatus { changed, added, removed, same };
constexpr auto names(KernelStatus) {
  return std::to_array<std::string_view>({"changed", "added", "removed", "same"});
}

struct KernelChange {
  std::string name;
  KernelStatus status = KernelStatus::same;
  std::optional<KernelCode> before;
  std::optional<KernelCode> after;

  CULPRIT_FIELDS(name, status, before, after)
};

struct KernelList {
  std::int64_t job = 0;
  std::vector<Kernel> kernels;  // by name
  Revision revision;
  Caveats caveats;
  Cost cost;
  std::string testbed;

  CULPRIT_FIELDS(job, kernels, revision, caveats, cost, testbed)
};

struct KernelComparison {
  std::int64_t job = 0;
  std::vector<KernelChange> kernels;  // by status, then by name
  Revision before;
  Revision after;
  Caveats caveats;
  Cost cost;
  std::string testbed;

  CULPRIT_FIELDS(job, kernels, before, after, caveats, cost, testbed)
};

struct KernelCommit {
  std::string commit;
  std::string subject;
  KernelChange change;

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit);
    field("subject", self.subject);
    KernelChange::fields(self.change, field);
  }
};

struct KernelHistory {
  std::int64_t job = 0;
  std::vector<KernelCommit> changes;  // oldest first
  Revision before;
  Revision after;
  long commits = 0;
  Caveats caveats;
  Cost cost;
  std::string testbed;

  CULPRIT_FIELDS(job, changes, before, after, commits, caveats, cost, testbed)
};

}  // namespace culprit
