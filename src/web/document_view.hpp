#pragma once

#include "history/job_record.hpp"
#include "report/document.hpp"
#include "web/source.hpp"

namespace culprit::web {

// For job.html: the "blocks" of document.html, and the job's "testbed" and "cost".
// `job` gives the charts their runs.
[[nodiscard]] View document_view(const report::Document& document, const history::RecordedJob& job,
                                 const Source& source);

}  // namespace culprit::web
