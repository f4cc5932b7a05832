#include "config/secrets.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/variables.hpp"

namespace culprit::config {
namespace {

bool names(const std::string& text, const std::string& variable) {
  bool named = false;
  std::ignore = expand(text, [&](const std::string& name) {
    named = named || name == variable;
    return "";
  });
  return named;
}

bool uses(const Webhook& webhook, const std::string& variable) {
  return names(webhook.url, variable) || std::ranges::any_of(webhook.headers, [&](const auto& header) {
           return names(header.second, variable);
         });
}

}  // namespace

bool is_secret(const Notify& notify, const std::string& variable) {
  return variable.find("WEBHOOK") != std::string::npos || uses(notify.webhook, variable) ||
         uses(notify.slack, variable) || (!notify.secrets.empty() && selected_by(notify.secrets, variable));
}

std::string with_secrets(const std::string& text, const Variables& environment) {
  return expand(text, [&](const std::string& name) {
    const auto found = environment.find(name);
    if (found == environment.end() || found->second.empty()) throw Error("$" + name + " is not set");
    return std::string(trim(found->second));
  });
}

std::string without_secrets(std::string text, const Notify& notify, const Variables& environment) {
  for (const auto& [name, value] : environment) {
    if (!trim(value).empty() && is_secret(notify, name))
      RE2::GlobalReplace(&text, RE2::QuoteMeta(std::string(trim(value))), "$" + name);
  }
  return text;
}

}  // namespace culprit::config
