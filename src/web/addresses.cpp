#include "web/addresses.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/core.h>

#include "base/text.hpp"

namespace culprit::web {

std::string job_address(db::Id job) { return fmt::format("jobs/{}.html", job); }

std::optional<db::Id> job_at(const std::string& address) {
  db::Id job = 0;
  std::from_chars(address.data() + address.find('/') + 1, address.data() + address.size(), job);
  return job_address(job) == address ? std::optional(job) : std::nullopt;
}

std::string case_address(const db::Series& series) {
  constexpr std::size_t name_length = 60, hash_length = 12;
  std::string words;
  for (const unsigned char c : series.case_name.substr(0, name_length) + " ") {
    if (std::isalnum(c) != 0) {
      words += static_cast<char>(std::tolower(c));
    } else if (!words.empty() && !words.ends_with('-')) {
      words += '-';
    }
  }
  const auto hash = hash_of({series.testbed.gpu, series.testbed.cpu, series.workload, series.case_name,
                             series.metric, series.unit});
  return fmt::format("cases/{}{}.html", words, hash.substr(0, hash_length));
}

std::string way_to_root(std::string_view address) {
  std::string way;
  for (auto folders = std::ranges::count(address, '/'); folders > 0; --folders) way += "../";
  return way;
}

std::string url_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text)
    encoded += std::isalnum(c) != 0 ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  return encoded;
}

}  // namespace culprit::web
