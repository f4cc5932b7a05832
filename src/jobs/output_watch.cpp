#include "jobs/output_watch.hpp"

namespace culprit::jobs {

void OutputWatch::see(const db::Round& round) {
  runs_.insert(runs_.end(), round.runs.begin(), round.runs.end());
}

OutputWatch::Doubts OutputWatch::weigh(const report::Revision&, const report::Revision&,
                                       std::vector<report::CaseChange>&) const {
  return {};
}

}  // namespace culprit::jobs
