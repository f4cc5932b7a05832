// The search for the commits that changed performance. docs/method.md explains it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "bisect/conclusion.hpp"
#include "bisect/graph.hpp"
#include "bisect/records.hpp"

namespace culprit::bisect {

// Ask next(), do what it says, record() what happened, and repeat until it says Done.
//
// The next step is a function of the records and the seed, so a job resumes by giving a new Search the
// same cases and records in the same order. Every build is asked for before it is run, cached or not.
// Arguments that break this header's rules throw std::invalid_argument. Not for use by two threads at once.
class Search {
 public:
  Search(Graph graph, const Policy& policy, std::size_t workloads);
  Search(Search&&) noexcept;
  Search& operator=(Search&&) noexcept;
  ~Search();

  // Call it before recording the first round that reports the case.
  CaseId add_case(const Case& added);

  // Says that the first build that `node` will be asked for is in the cache, so that asking for it costs
  // nothing.
  void mark_cached(NodeId node);

  // Gives each node a new Node::prior. Priors choose what is built, and have no part in any proof.
  void reweigh(std::span<const double> priors);

  void record(const BuildRecord& build);
  void record(const RoundRecord& round);

  [[nodiscard]] NextStep next() const;

  // The best honest answer so far. It may be asked for at any time.
  [[nodiscard]] Conclusion conclusion() const;

  [[nodiscard]] Progress progress() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace culprit::bisect
