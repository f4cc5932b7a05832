#include "notify/channels.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "notify/webhook.hpp"
#include "process/process.hpp"
#include "report/markdown.hpp"
#include "report/results.hpp"
#include "report/terminal.hpp"
#include "wording/json_codec.hpp"

namespace culprit::notify {
namespace {

std::string field_of(const std::string& payload, const char* key) { return Json::parse(payload).at(key); }

void run_command(const config::Config& config, const std::string& payload) {
  const auto result = process::run({.arguments = process::shell(config.notify.command),
                                    .folder = config.file.empty() ? "." : config.file.parent_path(),
                                    .input = payload,
                                    .timeout = config.notify.timeout,
                                    .output_limit = mebibyte});
  if (result.ok()) return;
  const auto said = split_lines(trim(result.err));
  throw Error(
      fmt::format("it {}{}{}", result.describe(), said.empty() ? "" : ": ", said.empty() ? "" : said.back()));
}

// Slack reads <...> as a link or a mention. A backtick would end the block of code.
std::string for_slack(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    if (letter == '&' || letter == '<' || letter == '>') {
      safe += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : "&gt;";
    } else {
      safe += letter == '`' ? '\'' : letter;
    }
  }
  return safe;
}

// Only the block of code keeps the table's columns, and shows users' text as it is.
std::string slack_message(const std::string& payload) {
  return dump({{"text", "```\n" + for_slack(field_of(payload, "text")) + "```"}});
}

void write_report(const std::filesystem::path& folder, const std::string& payload) {
  write_file(folder / (field_of(payload, "notice") + ".md"), field_of(payload, "markdown"));
}

}  // namespace

std::string payload_of(const Notice& notice, const std::string& key) {
  Json object{{"notice", key},     {"event", name_of(notice.event)}, {"id", nullptr}, {"state", nullptr},
              {"commit", nullptr}, {"cases", Json::array()}};
  if (notice.alert) object.update(encode(*notice.alert));
  const auto laid_out = report::document_of(notice);
  object.update({{"branch", notice.branch},
                 {"head", notice.head},
                 {"title", printable(notice.title)},
                 {"text", report::to_terminal(laid_out)},
                 {"markdown", report::to_markdown(laid_out)}});
  return document(object);
}

std::vector<Channel> channels_of(const config::Config& config) {
  const auto& notify = config.notify;
  std::vector<Channel> channels;
  if (!notify.report.empty())
    channels.push_back({"report", [&](const auto& payload) { write_report(notify.report, payload); }});
  if (!notify.command.empty())
    channels.push_back({"command", [&](const auto& payload) { run_command(config, payload); }});
  if (!notify.webhook.url.empty())
    channels.push_back(
        {"webhook", [&](const auto& payload) { post(notify.webhook, payload, notify.timeout); }});
  if (!notify.slack.url.empty()) {
    channels.push_back(
        {"slack", [&](const auto& payload) { post(notify.slack, slack_message(payload), notify.timeout); }});
  }
  return channels;
}

}  // namespace culprit::notify
