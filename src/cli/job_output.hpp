#pragma once

#include <string>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "report/job_markdown.hpp"
#include "report/markdown.hpp"
#include "web/site.hpp"

namespace culprit::cli {

// --markdown and --html, for a command whose result is a job's. It must outlive the command.
class JobOutput {
 public:
  void add_flags(const Command& command) {
    command.flag("--markdown", markdown_, "Print the result as Markdown");
    command.option("--html", "FILE", html_file_, "Also write the job's page, as one file");
  }

  // Call it before the work.
  void check(const Settings& settings) const {
    if (markdown_ && settings.json()) {
      throw Error("--markdown and --json would share standard output",
                  "pass --json here, and then run `culprit show JOB --markdown`");
    }
  }

  template <typename Result>
  void write(const Result& result, const config::Config& config, const Settings& settings) const {
    if (markdown_) {
      print(report::to_markdown(result));
    } else {
      print_result(result, settings.json());
    }
    if (!html_file_.empty()) web::write_job_page(config, std::to_string(result.job), html_file_);
  }

 private:
  bool markdown_ = false;
  std::string html_file_;
};

}  // namespace culprit::cli
