#pragma once

#include <filesystem>
#include <string>

#include "base/error.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "report/markdown.hpp"
#include "web/site.hpp"

namespace culprit::cli {

// Makes the folder of a flag's file, if it names one, so that a wrong path is an error before the work.
inline void prepare_file(const std::string& flag, const std::filesystem::path& file) {
  if (file.empty()) return;
  if (file.has_parent_path()) make_folders(file.parent_path());
  if (std::error_code missing; is_directory(file, missing))
    throw Error(flag + ": " + file.string() + " is a folder", "name a file");
}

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
    prepare_file("--html", html_file_);
  }

  // Standard output comes last, so that it never holds both a result and an error.
  template <typename Result>
  void write(const Result& result, const config::Config& config, const Settings& settings) const {
    if (!html_file_.empty()) web::write_job_page(config, std::to_string(result.job), html_file_);
    if (markdown_) {
      print(report::to_markdown(report::document_of(result)));
    } else {
      print_result(result, settings.json());
    }
  }

 private:
  bool markdown_ = false;
  std::string html_file_;
};

}  // namespace culprit::cli
